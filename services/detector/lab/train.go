package lab

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/inktrace/inktrace/services/detector/internal/calibration"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/profile"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

// trainingTokens is how much of each text is trained on.
const trainingTokens = 512

// Training is what Train did.
type Training struct {
	Files    []WeightsFile
	Failures []Failure
	// Skipped counts the texts that were too short, or not prose.
	Skipped int
	// Validation measures each method on texts that were held out, by source and language.
	Validation []Slice
}

// Train fits each method, calibrates it, and writes its weights file into dir.
//
// The calibration must hold for texts unlike any in training. So it comes from
// further fits, each of which leaves out whole sources and scores only those.
func Train(ctx context.Context, c Config, examples []Example, dir string) (*Training, error) {
	if err := cmp.Or(c.check(), checkLabels(examples, c.Rate), os.MkdirAll(dir, 0o750)); err != nil {
		return nil, err
	}
	reader, err := reading.Connect(ctx, c.Scorer)
	if err != nil {
		return nil, err
	}
	t := trainer{Config: c, reader: reader, kinds: c.kinds(method.Kinds[:method.MainKinds])}
	work, err := workDir(fmt.Sprint("train", method.Names(t.kinds), reader.Fingerprint), examples)
	if err != nil {
		return nil, err
	}
	t.folder = cmp.Or(c.Cache, work)
	training, err := t.read(ctx, examples)
	if err != nil {
		return nil, err
	}
	profiles, err := t.fit(ctx)
	if err != nil {
		return nil, err
	}
	training.Validation = t.validate(describe(profiles[0].Calibrations))
	if training.Files, err = save(profiles, dir); err != nil {
		return nil, err
	}
	return training, os.RemoveAll(work)
}

// checkLabels refuses data that cannot work, before the time to score it is spent.
func checkLabels(examples []Example, rate float64) error {
	count := map[bool]int{}
	for _, e := range examples {
		count[e.LLM]++
	}
	if len(count) < 2 {
		return fmt.Errorf("training needs both classes, and there are %d human and %d LLM texts", count[false], count[true])
	}
	return checkHumans(count[false], rate)
}

type trainer struct {
	Config
	reader *reading.Reader
	kinds  []method.Kind
	folder string // for the scorer's answers

	samples []scored[method.Sample]
	folds   []int // for each sample
	splices []splice
	spliced []method.Sample // for each splice
	// heldOut has each method's result for each sample, from a fit that did not see it.
	heldOut [][]method.Result
}

// fit trains each method once for each fold, and once on everything.
func (t *trainer) fit(ctx context.Context) ([]*profile.Profile, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex // guards done
	done, total := 0, len(t.kinds)*(foldCount+1)
	t.report("fitting", 0, total)

	var profiles []*profile.Profile
	for _, kind := range t.kinds {
		p, results := &profile.Profile{Kind: kind, Reader: t.reader}, make([]method.Result, len(t.samples))
		profiles, t.heldOut = append(profiles, p), append(t.heldOut, results)
		for fold := range foldCount + 1 {
			m := kind.New(t.reader.Model)
			p.Method = m // the last fold is empty, so its fit sees everything
			group.Go(func() error {
				if err := t.fitWithout(ctx, m, fold, results); err != nil {
					return fmt.Errorf("cannot train %s: %w", kind.Name, err)
				}
				mu.Lock()
				defer mu.Unlock()
				done++
				t.report("fitting", done, total)
				return nil
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, p := range profiles {
		var err error
		if p.Calibrations, err = calibrate(t.calibrationTexts(p, t.heldOut[i]), t.Rate, nil); err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

// fitWithout fits m on the samples that share no group with a fold, and scores those in it.
func (t *trainer) fitWithout(ctx context.Context, m method.Method, fold int, results []method.Result) error {
	heldOut := map[uint32]bool{}
	for i, s := range t.samples {
		heldOut[s.result.Group] = heldOut[s.result.Group] || t.folds[i] == fold
	}
	var seen []method.Sample
	for _, s := range t.samples {
		if !heldOut[s.result.Group] {
			seen = append(seen, s.result)
		}
	}
	for i, s := range t.splices {
		if !slices.ContainsFunc(s.groups, func(group uint32) bool { return heldOut[group] }) {
			seen = append(seen, t.spliced[i])
		}
	}
	if err := m.Fit(ctx, seen); err != nil {
		return err
	}
	for i, s := range t.samples {
		if t.folds[i] == fold {
			tally := m.Start(s.result.Subject)
			if err := s.result.Answer.Replay(tally.Add); err != nil {
				return err
			}
			results[i] = tally.Result()
		}
	}
	return nil
}

// calibrationTexts returns them by setting.
func (t *trainer) calibrationTexts(p *profile.Profile, results []method.Result) map[string][]calibration.Text {
	texts := map[string][]calibration.Text{}
	for i, s := range t.samples {
		if slices.Contains(s.result.LLM, !s.LLM) {
			continue
		}
		setting, tokens := "", cmp.Or(results[i].Read, min(s.result.Answer.Total, trainingTokens))
		if s.result.Rewrites != nil {
			setting = p.Setting(s.result.Rewrites.Account)
		}
		texts[setting] = append(texts[setting], calibration.Text{Language: s.result.Language, Tokens: tokens, Score: results[i].Score, LLM: s.LLM, Source: s.source()})
	}
	return texts
}

// validate measures the held-out scores by source, in the languages that have a calibration.
func (t *trainer) validate(bands []Band) []Slice {
	var rows []Row
	for i, s := range t.samples {
		language := s.result.Language
		row := Row{LLM: s.LLM, Fields: map[string]string{"source": s.source(), "language": language}, Results: map[string]Result{}}
		for m, kind := range t.kinds {
			row.Results[kind.Name] = Result{Score: t.heldOut[m][i].Score}
		}
		if slices.ContainsFunc(bands, func(b Band) bool { return b.Language == language }) {
			rows = append(rows, row)
		}
	}
	return summarize(rows, method.Names(t.kinds), []string{"source+language"})
}
