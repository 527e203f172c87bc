package wire

import (
	"slices"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
)

// TokensToRead returns how many of the tokens at the given offsets lie within a request's limits.
func TokensToRead(request *scorerv1.TokenLogprobsRequest, offsets []uint32) int {
	if request.GetMaxTokens() == 0 && request.GetMaxBytes() == 0 {
		return len(offsets)
	}
	withinBytes, _ := slices.BinarySearch(offsets, request.GetMaxBytes())
	return max(withinBytes, min(int(request.GetMaxTokens()), len(offsets)))
}
