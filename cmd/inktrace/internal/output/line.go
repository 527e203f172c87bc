package output

import (
	"encoding/json"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
)

// Failure is the line of a text that got no answer.
type Failure struct {
	ID     string `json:"id"`
	Error  string `json:"error"`
	Reason string `json:"error_reason"`
}

// Line is one of JSON Lines output: a response, or if that is nil a failure.
type Line struct {
	Response *detectorv1.DetectResponse
	Failure
}

func parseLine(data []byte) (l Line, err error) {
	if err := json.Unmarshal(data, &l.Failure); err != nil || l.Error != "" {
		return l, err
	}
	l.Response = &detectorv1.DetectResponse{}
	return l, protojson.Unmarshal(data, l.Response)
}

// Responses returns one for each method.
func (l Line) Responses() []*detectorv1.DetectResponse {
	return append([]*detectorv1.DetectResponse{l.Response}, l.Response.GetExtraResults()...)
}

// IsFlagged reports whether the first method flags the text. Counting the others would multiply the false-positive rate.
func IsFlagged(r *detectorv1.DetectResponse) bool {
	return slices.Contains([]detectorv1.Verdict{detectorv1.Verdict_VERDICT_LLM, detectorv1.Verdict_VERDICT_MIXED}, r.GetVerdict())
}
