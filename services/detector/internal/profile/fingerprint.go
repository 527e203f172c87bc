package profile

import (
	"math"

	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

const (
	// tolerance is the mean difference in logprobs that still counts as the same
	// model. 8-bit arithmetic differs by up to 0.15 between processors, and
	// SmolLM2-135M differs from its Instruct twin by 0.63.
	tolerance = 0.3
	// siblingTolerance is that for cross-entropies, which vary less.
	siblingTolerance = 0.15
	// borrowTolerance is that for weights that get a calibration of their own. It lets 4-bit forms of a model in.
	borrowTolerance = 2
)

func (f *File) fits(reader *reading.Reader) bool {
	return f.Window == reader.Model.GetWindow() && distance(f.Fingerprint, reader.Fingerprint) < tolerance &&
		(f.SiblingFingerprint == nil || distance(f.SiblingFingerprint, reader.SiblingFingerprint) < siblingTolerance)
}

// distance is the mean absolute difference. It is infinite between different tokenizers.
func distance(a, b []float32) (mean float64) {
	if len(a) != len(b) || len(a) == 0 {
		return math.Inf(1)
	}
	for i := range a {
		mean += math.Abs(float64(a[i]-b[i])) / float64(len(a))
	}
	return mean
}
