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
	t := trainer{Config: c, reader: reader, names: c.methods(method.Names)}
	work, err := workDir(fmt.Sprint("train", t.names, reader.Fingerprint), examples)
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
	training.Validation = t.validate(profiles[0].Calibration)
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
	names  []string
	folder string // for the scorer's answers

	samples []scored[method.Sample]
	folds   []int // for each sample
	splices []splice
	spliced []method.Sample // for each splice
	// heldOut has each method's score for each sample, from a fit that did not see it.
	heldOut [][]float64
}

// fit trains each method once for each fold, and once on everything.
func (t *trainer) fit(ctx context.Context) ([]*profile.Profile, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex // guards done
	done, total := 0, len(t.names)*(foldCount+1)
	t.report("fitting", 0, total)

	var profiles []*profile.Profile
	for _, name := range t.names {
		p, scores := &profile.Profile{Name: name, Reader: t.reader}, make([]float64, len(t.samples))
		profiles, t.heldOut = append(profiles, p), append(t.heldOut, scores)
		for fold := range foldCount + 1 {
			m := method.New(name, t.reader.Model)
			p.Method = m // the last fold is empty, so its fit sees everything
			group.Go(func() error {
				if err := t.fitWithout(ctx, m, fold, scores); err != nil {
					return fmt.Errorf("cannot train %s: %w", name, err)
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
		p.Calibration = calibration.New(t.calibrationTexts(t.heldOut[i]), t.Rate, nil)
		if err := checkCalibration(p.Calibration, t.Rate); err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

// fitWithout fits m on the samples that share no group with a fold, and scores those in it.
func (t *trainer) fitWithout(ctx context.Context, m method.Method, fold int, scores []float64) error {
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
			tally := m.Start(s.result.Document)
			if err := s.result.Answer.Replay(tally.Add); err != nil {
				return err
			}
			scores[i] = tally.Result().Score
		}
	}
	return nil
}

func (t *trainer) calibrationTexts(scores []float64) (texts []calibration.Text) {
	for i, s := range t.samples {
		if !slices.Contains(s.result.LLM, !s.LLM) {
			tokens := min(s.result.Answer.Total, trainingTokens)
			texts = append(texts, calibration.Text{Language: s.result.Document.Language, Tokens: tokens, Score: scores[i], LLM: s.LLM, Source: s.source()})
		}
	}
	return texts
}

// validate measures the held-out scores by source, in the languages that have a calibration.
func (t *trainer) validate(c calibration.Calibration) []Slice {
	var rows []Row
	for i, s := range t.samples {
		language := s.result.Document.Language
		row := Row{LLM: s.LLM, Fields: map[string]string{"source": s.source(), "language": language}, Results: map[string]Result{}}
		for m, name := range t.names {
			row.Results[name] = Result{Score: t.heldOut[m][i]}
		}
		if len(c[language]) > 0 {
			rows = append(rows, row)
		}
	}
	return summarize(rows, t.names, []string{"source+language"})
}
