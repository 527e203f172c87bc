package lab

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/inktrace/inktrace/services/detector/internal/calibration"
	"github.com/inktrace/inktrace/services/detector/internal/document"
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
	// Validation measures each method on texts that were held out, by source.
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
	training.Validation = t.validate()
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

// read scores the examples, keeps those that could get a verdict, and adds splices of them.
func (t *trainer) read(ctx context.Context, examples []Example) (*Training, error) {
	all, failures, err := t.score(ctx, "scoring", examples)
	if err != nil {
		return nil, err
	}
	t.samples = slices.DeleteFunc(slices.Clone(all), func(s scored[method.Sample]) bool {
		return !s.result.Document.IsProse() || s.result.Answer.Total < calibration.MinTokens
	})
	t.findBorrowedOpenings()
	t.folds = assignFolds(t.samples)

	if len(t.needs().Layers) > 0 { // only the methods that read states give spans
		err = t.addSplices(ctx)
	}
	return &Training{Failures: failures, Skipped: len(all) - len(t.samples)}, err
}

func (t *trainer) needs() reading.Needs {
	var needs []reading.Needs
	for _, name := range t.names {
		needs = append(needs, method.New(name, t.reader.Model).Needs().Limit(trainingTokens))
	}
	return reading.Union(needs...)
}

func (t *trainer) score(ctx context.Context, stage string, examples []Example) ([]scored[method.Sample], []Failure, error) {
	needs := t.needs()
	all, failures, err := scoreAll(ctx, t.Config, stage, examples, func(ctx context.Context, d *document.Document) (method.Sample, error) {
		answer, err := t.reader.Store(ctx, t.folder, d, needs)
		return method.Sample{Document: d, Answer: answer}, err
	})
	for i := range all {
		s := &all[i]
		s.result.Group = crc32.ChecksumIEEE([]byte(s.group()))
		for _, p := range s.result.Document.Passages {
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
	all, failures, err := t.score(ctx, "scoring splices", examples)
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
			humans[s.result.Group] = s.result.Document.Clean
		}
	}
	for i := range t.samples {
		if s := &t.samples[i].result; t.samples[i].LLM {
			human, own := humans[s.Group], s.Document.Clean
			for s.Borrowed < min(len(human), len(own)) && human[s.Borrowed] == own[s.Borrowed] {
				s.Borrowed++
			}
		}
	}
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
			texts = append(texts, calibration.Text{Language: s.result.Document.Language, Tokens: tokens, Score: scores[i], LLM: s.LLM})
		}
	}
	return texts
}

func (t *trainer) validate() []Slice {
	rows := make([]Row, len(t.samples))
	for i, s := range t.samples {
		rows[i] = Row{LLM: s.LLM, Fields: s.Fields, Results: map[string]Result{}}
		for m, name := range t.names {
			rows[i].Results[name] = Result{Score: t.heldOut[m][i]}
		}
	}
	return summarize(rows, t.names, []string{"source"})
}
