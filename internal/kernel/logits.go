package kernel

import "math"

// Logits reduces one position's logits, a chunk at a time, to the statistics
// of the token observed there. The logits never have to exist as a whole.
type Logits struct {
	observed, peak float32
	// The sums of e^d, d*e^d and d*d*e^d so far, for d = logit - peak.
	m0, m1, m2 float64
	above      int32
}

// NewLogits starts a reduction, given the logit of the observed token.
func NewLogits(observed float32) Logits {
	// The assembly compares by the sign of a difference, so -0 must become 0.
	return Logits{observed: observed + 0, peak: observed}
}

// Add takes in chunk[:n]. It may overwrite the rest of chunk, which must reach
// a multiple of Lanes.
func (l *Logits) Add(chunk []float32, n int) {
	chunk = padded(chunk, n)
	if peak := active.max(chunk); peak > l.peak {
		shift := float64(l.peak) - float64(peak)
		factor := math.Exp(shift)
		l.m2 = factor * (l.m2 + 2*shift*l.m1 + shift*shift*l.m0)
		l.m1 = factor * (l.m1 + shift*l.m0)
		l.m0 *= factor
		l.peak = peak
	}
	m0, m1, m2, above := active.moments(chunk, l.peak, l.observed)
	l.m0 += float64(m0)
	l.m1 += float64(m1)
	l.m2 += float64(m2)
	l.above += above
}

// LogSum returns the logarithm of the sum of the logits' exponentials.
func (l *Logits) LogSum() float64 { return float64(l.peak) + math.Log(l.m0) }

// Expectation is the mean of some values under the distribution of some logits, a chunk of both at a time.
type Expectation struct {
	peak        float32
	weight, sum float64
}

// Add takes in logits[:n] and values[:n]. It overwrites logits, which must reach a multiple of Lanes.
func (e *Expectation) Add(logits, values []float32, n int) {
	logits = padded(logits, n)
	if peak := active.max(logits); e.weight == 0 {
		e.peak = peak
	} else if peak > e.peak {
		factor := math.Exp(float64(e.peak) - float64(peak))
		e.peak, e.weight, e.sum = peak, factor*e.weight, factor*e.sum
	}
	e.weight += float64(active.exp(logits, e.peak))
	e.sum += float64(Dot(logits[:n], values))
}

// Mean returns the expected value.
func (e *Expectation) Mean() float64 { return e.sum / e.weight }

// Statistics returns the observed token's log-probability and rank, and the
// entropy and the variance of log-probability of the whole distribution.
func (l *Logits) Statistics() (logprob float32, rank int32, entropy, variance float32) {
	logSum, mean := max(math.Log(l.m0), 0), l.m1/l.m0
	return float32(float64(l.observed-l.peak) - logSum), 1 + l.above,
		float32(logSum - mean), float32(max(l.m2/l.m0-mean*mean, 0))
}
