package lab

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/inktrace/inktrace/services/detector/internal/calibration"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

// read scores the examples, keeps those that could get a verdict, and adds splices of them.
func (t *trainer) read(ctx context.Context, examples []Example) (*Training, error) {
	all, failures, err := t.score(ctx, "scoring", t.kinds, examples)
	if err != nil {
		return nil, err
	}
	t.samples = slices.DeleteFunc(slices.Clone(all), func(s scored[method.Sample]) bool {
		return !s.result.IsProse() || s.result.Answer.Total < calibration.MinTokens
	})
	t.findBorrowedOpenings()
	t.folds = assignFolds(t.samples)

	if len(t.spanKinds()) > 0 {
		err = t.addSplices(ctx)
	}
	return &Training{Failures: failures, Skipped: len(all) - len(t.samples)}, err
}

func (t *trainer) spanKinds() []method.Kind {
	return slices.DeleteFunc(slices.Clone(t.kinds), func(k method.Kind) bool { return !k.Spans })
}

func (t *trainer) score(ctx context.Context, stage string, kinds []method.Kind, examples []Example) ([]scored[method.Sample], []Failure, error) {
	all, failures, err := scoreAll(ctx, t.Config, stage, kinds, examples, func(ctx context.Context, _ *Example, s method.Subject) (method.Sample, error) {
		var needs []reading.Needs
		for _, kind := range kinds {
			needs = append(needs, kind.New(t.reader.Model).Needs(s).Limit(trainingTokens))
		}
		sample := method.Sample{Subject: s}
		err := method.Alongside(ctx, throughCache(t.reader, t.folder), s, func(ctx context.Context) (err error) {
			sample.Answer, err = t.reader.Store(ctx, t.folder, s.Document, reading.Union(needs...))
			return err
		})
		return sample, cmp.Or(err, checkRewrites(s))
	})
	for i := range all {
		s := &all[i]
		s.result.Group = crc32.ChecksumIEEE([]byte(s.group()))
		for _, p := range s.result.Passages {
			s.result.LLM = append(s.result.LLM, s.isLLMAt((p.RawStart+p.RawEnd)/2))
		}
	}
	return all, failures, err
}

func (t *trainer) addSplices(ctx context.Context) error {
	t.splices = makeSplices(t.samples, t.folds)
	examples := make([]Example, len(t.splices))
	for i, s := range t.splices {
		examples[i] = s.Example
	}
	all, failures, err := t.score(ctx, "scoring splices", t.spanKinds(), examples)
	if len(failures) > 0 {
		return fmt.Errorf("a splice of two texts failed: %s", failures[0].Error)
	}
	for _, s := range all {
		s.result.Spliced = true
		t.spliced = append(t.spliced, s.result)
	}
	return err
}

// findBorrowedOpenings notes where an LLM has continued a human text of its
// group, so that the human's words are not learnt as its own.
func (t *trainer) findBorrowedOpenings() {
	humans := map[uint32]string{}
	for _, s := range t.samples {
		if !s.LLM {
			humans[s.result.Group] = s.result.Clean
		}
	}
	for i := range t.samples {
		if s := &t.samples[i].result; t.samples[i].LLM {
			human, own := humans[s.Group], s.Clean
			for s.Borrowed < min(len(human), len(own)) && human[s.Borrowed] == own[s.Borrowed] {
				s.Borrowed++
			}
		}
	}
}
