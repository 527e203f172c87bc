package wire

import (
	"crypto/sha256"
	"fmt"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
)

// Digest identifies some strings and rewrites, for a journal that must not hold them.
func Digest(rewrites []*detectorv1.Rewrite, parts ...string) []byte {
	for _, r := range rewrites {
		parts = append(parts, r.GetModel(), r.GetText())
	}
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%q", part)
	}
	return hash.Sum(nil)
}
