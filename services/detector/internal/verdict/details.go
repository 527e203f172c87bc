package verdict

import (
	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/profile"
	"github.com/inktrace/inktrace/services/detector/internal/spans"
)

// details returns what it takes to draw a verdict's grounds.
func details(r *detectorv1.DetectResponse, p *profile.Profile, d *document.Document, passages []spans.Evidence) *detectorv1.Details {
	all := &detectorv1.Details{}
	if passages == nil {
		all.Text = d.Raw
	}
	sentences, starts := joinSentences(d, passages)
	for i, s := range sentences {
		if s.Tokens > 0 {
			all.Sentences = append(all.Sentences, &detectorv1.Sentence{Start: uint32(starts[i]), End: uint32(starts[i+1]), Score: s.Mean()})
		}
	}
	if r.PValue != nil {
		band := p.Calibrations[p.Setting(r.GetRewriting())].Find(r.GetLanguage(), int(r.GetTokensRead()))
		all.HumanPercentiles, all.Threshold = band.Percentiles(), band.Threshold(r.GetFpr())
	}
	return all
}
