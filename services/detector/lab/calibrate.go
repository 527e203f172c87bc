package lab

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/services/detector/internal/calibration"
	"github.com/inktrace/inktrace/services/detector/internal/profile"
)

// WeightsFile describes a file that was written.
type WeightsFile struct {
	Path string
	// Bands are those that were calibrated anew.
	Bands []Band
}

// Band is the calibration for one language from one length on.
type Band struct {
	// Rewrites says how many by which model, for a method that uses them.
	Rewrites              string
	Language              string
	MinTokens, HumanTexts int
	LowestRate            float64
}

// Calibrate sets new thresholds for existing weights, which are the shipped
// ones if weights is empty, and writes the result into dir. It needs only human
// texts. Languages that the examples do not cover keep their calibration.
func Calibrate(ctx context.Context, c Config, examples []Example, weights, dir string) (*Training, error) {
	humans := len(slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return e.LLM }))
	if err := cmp.Or(c.check(), checkHumans(humans, c.Rate), os.MkdirAll(dir, 0o750)); err != nil {
		return nil, err
	}
	j, err := judgeAll(ctx, c, examples, weights, (*profile.Library).Borrow)
	if err != nil {
		return nil, err
	}
	usable := slices.DeleteFunc(slices.Clone(j.texts), func(t scored[verdicts]) bool {
		r := t.result[0]
		return len(t.Spans) > 1 || r.GetTokens() < calibration.MinTokens || r.GetReason() == detectorv1.UncertainReason_UNCERTAIN_REASON_NOT_PROSE
	})

	var bands [][]Band
	for m, p := range j.profiles {
		texts := map[string][]calibration.Text{}
		for _, t := range usable {
			r := t.result[m]
			setting := p.Setting(r.GetRewriting())
			texts[setting] = append(texts[setting], calibration.Text{Language: r.GetLanguage(), Tokens: int(r.GetTokensRead()), Score: r.GetScore(), LLM: t.LLM, Source: t.source()})
		}
		fresh, err := calibrate(texts, c.Rate, p.Calibrations)
		if err != nil {
			return nil, err
		}
		for setting, languages := range fresh {
			// A handful of texts in a second language must not displace a calibration that supports the rate.
			maps.DeleteFunc(languages, func(language string, b []calibration.Band) bool {
				return b[0].LowestRate() > c.Rate && len(p.Calibrations[setting][language]) > 0
			})
			merged := maps.Collect(maps.All(p.Calibrations[setting]))
			maps.Copy(merged, languages)
			p.Calibrations[setting] = merged
		}
		bands = append(bands, describe(fresh))
	}
	files, err := save(j.profiles, dir)
	if err != nil {
		return nil, err
	}
	for i := range files {
		files[i].Bands = bands[i]
	}
	return &Training{Files: files, Failures: j.failures, Skipped: len(j.texts) - len(usable)}, os.RemoveAll(j.work)
}

func checkHumans(count int, rate float64) error {
	if needed := calibration.TextsFor(rate); count < needed {
		return fmt.Errorf("too few human texts: a false-positive rate of %g needs %d, of prose in one language with %d tokens or more, and there are %d; add texts or raise --fpr",
			rate, needed, calibration.MinTokens, count)
	}
	return nil
}

// calibrate makes a calibration for each setting. It returns an error unless one of them supports rate.
func calibrate(texts map[string][]calibration.Text, rate float64, earlier map[string]calibration.Calibration) (map[string]calibration.Calibration, error) {
	fresh := map[string]calibration.Calibration{}
	for setting := range texts {
		if c := calibration.New(texts[setting], rate, earlier[setting]); len(c) > 0 {
			fresh[setting] = c
		}
	}
	if len(fresh) == 0 {
		return nil, fmt.Errorf("too few human texts: no language has %d that are prose of %d tokens or more",
			max(calibration.TextsFor(rate), calibration.LeastTexts), calibration.MinTokens)
	}
	most := 0
	for _, band := range describe(fresh) {
		most = max(most, band.HumanTexts)
	}
	return fresh, checkHumans(most, rate)
}

func describe(all map[string]calibration.Calibration) (bands []Band) {
	for _, setting := range slices.Sorted(maps.Keys(all)) {
		for _, language := range slices.Sorted(maps.Keys(all[setting])) {
			for _, b := range all[setting][language] {
				bands = append(bands, Band{setting, language, b.MinTokens, len(b.Human), b.LowestRate()})
			}
		}
	}
	return bands
}

func save(profiles []*profile.Profile, dir string) (files []WeightsFile, err error) {
	for _, p := range profiles {
		path, err := p.Save(dir)
		if err != nil {
			return nil, err
		}
		files = append(files, WeightsFile{path, describe(p.Calibrations)})
	}
	return files, nil
}
