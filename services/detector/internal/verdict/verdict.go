// Package verdict turns a method's result into the answer that users get.
package verdict

import (
	"cmp"
	"context"
	"fmt"
	"math"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/calibration"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/normalize"
	"github.com/inktrace/inktrace/services/detector/internal/profile"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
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

// Options are the caller's.
type Options struct {
	Rate    float64
	Details bool
}

// Judge gives each profile's verdict on a subject.
func Judge(ctx context.Context, read reading.Read, s method.Subject, profiles []*profile.Profile, o Options) ([]*detectorv1.DetectResponse, error) {
	var methods []method.Method
	for _, p := range profiles {
		methods = append(methods, p.Method)
	}
	results, tokens, err := method.Apply(ctx, read, s, methods...)
	all := make([]*detectorv1.DetectResponse, len(profiles))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = judge(profiles[i], s, tokens, results[i], o)
	}
	return all, err
}

func judge(p *profile.Profile, s method.Subject, tokens int, result method.Result, o Options) (*detectorv1.DetectResponse, error) {
	if math.IsNaN(result.Score) || math.IsInf(result.Score, 0) {
		return nil, wire.Errorf(wire.BackendFailed, "the scorer's numbers give a score that is not finite")
	}
	r := &detectorv1.DetectResponse{
		Score: result.Score, Fpr: o.Rate, Language: s.Language, Tampering: tampering(s.Tampering),
		Dk: result.Dk, Varybalance: result.VaryBalance, Statistics: result.Statistics,
		Tokens: uint32(tokens), TokensRead: uint32(cmp.Or(result.Read, tokens)),
		Method: p.Name, Model: p.Reader.Model.GetName(), Backend: p.Reader.Model.GetBackend(), Calibration: p.ID,
	}
	if p.Rewrites > 0 {
		// A few words may well have no faithful rewrite, and get no verdict anyway.
		if err := s.Rewrites.Enough(p.Rewrites); err != nil && tokens >= calibration.MinTokens {
			return nil, err
		}
		r.Rewriting = s.Rewrites.Account
	}
	decide(r, p, s.IsProse())
	if result.Evidence != nil {
		addSpans(r, s.Document, result.Evidence)
	} else if r.GetVerdict() == LLM {
		r.LlmShare = 1
	}
	if o.Details {
		r.Details = details(r, p, s.Document, result.Evidence)
	}
	return r, nil
}

// decide sets the verdict and its grounds. A flagged text is LLM until its spans say otherwise.
func decide(r *detectorv1.DetectResponse, p *profile.Profile, prose bool) {
	uncertain := func(reason detectorv1.UncertainReason, format string, args ...any) {
		r.Verdict, r.Reason, r.Explanation = Uncertain, reason, fmt.Sprintf(format, args...)
	}
	tooShort := func(least int) {
		uncertain(detectorv1.UncertainReason_UNCERTAIN_REASON_TOO_SHORT,
			"The text is too short to judge: that takes %d tokens, and it has %d.", least, r.GetTokens())
	}
	setting := p.Setting(r.GetRewriting())
	c := p.Calibrations[setting]
	bands, band := c[r.GetLanguage()], c.Find(r.GetLanguage(), int(r.GetTokensRead()))
	switch {
	case r.GetTokens() < calibration.MinTokens:
		tooShort(calibration.MinTokens)
		return
	case !prose:
		uncertain(detectorv1.UncertainReason_UNCERTAIN_REASON_NOT_PROSE, "The text is mostly numbers, tables, code or repetition, not prose.")
		return
	case r.GetRewriting().GetUsed() < r.GetRewriting().GetWanted():
		uncertain(detectorv1.UncertainReason_UNCERTAIN_REASON_TOO_FEW_REWRITES,
			"Only %d of %d rewrites were usable, which is too few for a verdict.", r.GetRewriting().GetUsed(), r.GetRewriting().GetWanted())
		return
	case len(c) == 0:
		subject, flags := "this model", "--model"
		if p.Rewrites > 0 {
			subject, flags = "this model with these rewrites ("+setting+")", "--model and --rewriter flags"
		}
		uncertain(detectorv1.UncertainReason_UNCERTAIN_REASON_NOT_CALIBRATED,
			"There is no calibration for %s. Run `inktrace calibrate HUMAN-TEXTS --method %s` with the same %s, and pass the result as --weights.", subject, p.Name, flags)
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
