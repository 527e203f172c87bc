// Package verdict turns a method's result into the answer that users get.
package verdict

import (
	"cmp"
	"fmt"
	"math"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/calibration"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/normalize"
	"github.com/inktrace/inktrace/services/detector/internal/profile"
)

// The verdicts.
const (
	Human     = detectorv1.Verdict_VERDICT_HUMAN
	LLM       = detectorv1.Verdict_VERDICT_LLM
	Mixed     = detectorv1.Verdict_VERDICT_MIXED
	Uncertain = detectorv1.Verdict_VERDICT_UNCERTAIN
)

// DefaultRate is the false-positive rate for callers who name none.
const DefaultRate = 0.01

// CheckRate returns an error unless rate can be a false-positive rate.
func CheckRate(rate float64) error {
	if rate > 0 && rate < 1 {
		return nil
	}
	return wire.Errorf(wire.InvalidField, "fpr must be above 0 and below 1, such as 0.01 for 1%%")
}

// Judge gives the verdict on a document of the given number of tokens.
func Judge(p *profile.Profile, d *document.Document, tokens int, result method.Result, rate float64) (*detectorv1.DetectResponse, error) {
	if math.IsNaN(result.Score) || math.IsInf(result.Score, 0) {
		return nil, wire.Errorf(wire.BackendFailed, "the scorer's numbers give a score that is not finite")
	}
	r := &detectorv1.DetectResponse{
		Score: result.Score, Fpr: rate, Language: d.Language, Tampering: tampering(d.Tampering), Dk: dkFeatures(result.Dk),
		Tokens: uint32(tokens), TokensRead: p.Method.Needs().Reads(uint32(tokens)),
		Method: p.Name, Model: p.Reader.Model.GetName(), Backend: p.Reader.Model.GetBackend(), Calibration: p.ID,
	}
	decide(r, p.Calibration, d.IsProse())
	if result.Evidence != nil {
		addSpans(r, d, result.Evidence)
	} else if r.GetVerdict() == LLM {
		r.LlmShare = 1
	}
	return r, nil
}

// decide sets the verdict and its grounds. A flagged text is LLM until its spans say otherwise.
func decide(r *detectorv1.DetectResponse, c calibration.Calibration, prose bool) {
	uncertain := func(reason detectorv1.UncertainReason, format string, args ...any) {
		r.Verdict, r.Reason, r.Explanation = Uncertain, reason, fmt.Sprintf(format, args...)
	}
	tooShort := func(least int) {
		uncertain(detectorv1.UncertainReason_UNCERTAIN_REASON_TOO_SHORT,
			"The text is too short to judge: that takes %d tokens, and it has %d.", least, r.GetTokens())
	}
	bands, band := c[r.GetLanguage()], c.Find(r.GetLanguage(), int(r.GetTokensRead()))
	switch {
	case r.GetTokens() < calibration.MinTokens:
		tooShort(calibration.MinTokens)
		return
	case !prose:
		uncertain(detectorv1.UncertainReason_UNCERTAIN_REASON_NOT_PROSE, "The text is mostly numbers, tables, code or repetition, not prose.")
		return
	case len(bands) == 0:
		uncertain(detectorv1.UncertainReason_UNCERTAIN_REASON_UNSUPPORTED_LANGUAGE,
			"There is no calibration for the language %q. `inktrace calibrate` makes one from human texts.", r.GetLanguage())
		return
	case band == nil && r.GetFpr() >= bands[0].LowestRate():
		tooShort(bands[0].MinTokens)
		return
	}

	r.LowestFpr = new(cmp.Or(band, &bands[0]).LowestRate())
	if band != nil {
		r.PValue = new(band.PValue(r.GetScore()))
	}
	if r.GetFpr() < r.GetLowestFpr() {
		uncertain(detectorv1.UncertainReason_UNCERTAIN_REASON_UNSUPPORTED_FPR,
			"There are too few human texts of this language and length to promise a false-positive rate of %s. The lowest is %s.",
			percent(r.GetFpr()), percent(r.GetLowestFpr()))
		return
	}
	share := percent(r.GetPValue()) + " of comparable human texts score this high"
	switch {
	case r.GetPValue() <= r.GetFpr():
		r.Verdict, r.Explanation = LLM, "At most "+share+"."
	case band.IsHuman(r.GetScore()):
		r.Verdict, r.Explanation = Human, share+", and few LLM texts this low."
	default:
		uncertain(detectorv1.UncertainReason_UNCERTAIN_REASON_INCONCLUSIVE, "%s: too many to flag it, but an LLM cannot be ruled out.", share)
	}
}

// percent rounds up to two figures, so that a rate that it names is one that holds.
func percent(share float64) string {
	unit := math.Pow(10, math.Floor(math.Log10(100*share))-1)
	return fmt.Sprintf("%.3g%%", math.Ceil(100*share/unit-1e-9)*unit)
}

func tampering(t normalize.Tampering) *detectorv1.Tampering {
	if t == (normalize.Tampering{}) {
		return nil
	}
	return &detectorv1.Tampering{
		LookalikeLetters: uint32(t.Lookalikes), InvisibleCharacters: uint32(t.Invisible), OddSpaces: uint32(t.OddSpaces),
	}
}

func dkFeatures(f *method.DkFeatures) *detectorv1.DkFeatures {
	if f == nil {
		return nil
	}
	return &detectorv1.DkFeatures{
		TextLogScore: f.TextLogScore, SeqProbScore: f.SeqProbScore,
		RankP25: f.P25, RankP50: f.P50, RankP75: f.P75, RankSkewness: f.Skewness, RankVolatility: f.Volatility,
	}
}
