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
	j, err := judgeAll(ctx, c, examples, weights)
	if err != nil {
		return nil, err
	}
	usable := slices.DeleteFunc(slices.Clone(j.texts), func(t scored[verdicts]) bool {
		r := t.result[0]
		return len(t.Spans) > 1 || r.GetTokens() < calibration.MinTokens || r.GetReason() == detectorv1.UncertainReason_UNCERTAIN_REASON_NOT_PROSE
	})

	var bands [][]Band
	for m, p := range j.profiles {
		var texts []calibration.Text
		for _, t := range usable {
			r := t.result[m]
			texts = append(texts, calibration.Text{Language: r.GetLanguage(), Tokens: int(r.GetTokensRead()), Score: r.GetScore(), LLM: t.LLM, Source: t.source()})
		}
		fresh := calibration.New(texts, c.Rate, p.Calibration)
		if err := checkCalibration(fresh, c.Rate); err != nil {
			return nil, err
		}
		// A handful of texts in a second language must not displace a calibration that supports the rate.
		maps.DeleteFunc(fresh, func(language string, b []calibration.Band) bool {
			return b[0].LowestRate() > c.Rate && len(p.Calibration[language]) > 0
		})
		maps.Copy(p.Calibration, fresh)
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

// checkCalibration returns an error unless some language supports rate.
func checkCalibration(c calibration.Calibration, rate float64) error {
	if len(c) == 0 {
		return fmt.Errorf("too few human texts: no language has %d that are prose of %d tokens or more",
			max(calibration.TextsFor(rate), calibration.LeastTexts), calibration.MinTokens)
	}
	most := 0
	for _, band := range describe(c) {
		most = max(most, band.HumanTexts)
	}
	return checkHumans(most, rate)
}

func describe(c calibration.Calibration) (bands []Band) {
	for _, language := range slices.Sorted(maps.Keys(c)) {
		for _, b := range c[language] {
			bands = append(bands, Band{language, b.MinTokens, len(b.Human), b.LowestRate()})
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
		files = append(files, WeightsFile{path, describe(p.Calibration)})
	}
	return files, nil
}
