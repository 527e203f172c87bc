package lab

import (
	"context"
	"fmt"
	"path/filepath"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/profile"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/verdict"
)

// verdicts has a response from each method, without the spans' text.
type verdicts []*detectorv1.DetectResponse

// judged is the verdicts on a set of examples.
type judged struct {
	profiles []*profile.Profile
	texts    []scored[verdicts]
	failures []Failure
	// work is to be removed once the results are safe.
	work string
}

// judgeAll gives every method's verdict on every example, as Detect would.
func judgeAll(ctx context.Context, c Config, examples []Example, weights string) (*judged, error) {
	library, err := profile.Open(weights)
	if err != nil {
		return nil, err
	}
	reader, err := reading.Connect(ctx, c.Scorer)
	if err != nil {
		return nil, err
	}
	j, job := &judged{}, fmt.Sprint("judge", c.Rate, reader.Fingerprint)
	for _, name := range c.methods(library.Methods()) {
		p, err := library.Bind(name, reader)
		if err != nil {
			return nil, err
		}
		j.profiles, job = append(j.profiles, p), job+p.ID
	}
	if j.work, err = workDir(job, examples); err != nil {
		return nil, err
	}
	journal, err := openJournal(filepath.Join(j.work, "journal"))
	if err != nil {
		return nil, err
	}
	defer journal.file.Close()

	j.texts, j.failures, err = scoreAll(ctx, c, "scoring", examples, func(ctx context.Context, d *document.Document) (verdicts, error) {
		return journal.once(d.Raw, func() (verdicts, error) { return judge(ctx, c, j.profiles, d) })
	})
	return j, err
}

// judge applies all the methods in one pass.
func judge(ctx context.Context, c Config, profiles []*profile.Profile, d *document.Document) (verdicts, error) {
	var methods []method.Method
	for _, p := range profiles {
		methods = append(methods, p.Method)
	}
	results, tokens, err := method.Apply(c.reader(ctx, profiles[0].Reader), d, methods...)
	if err != nil {
		return nil, err
	}
	all := make(verdicts, len(profiles))
	for i, p := range profiles {
		if all[i], err = verdict.Judge(p, d, tokens, results[i], c.Rate); err != nil {
			return nil, err
		}
		for _, span := range all[i].GetSpans() {
			span.Text = ""
		}
	}
	return all, nil
}

// reader reads by way of the cache, if there is one.
func (c Config) reader(ctx context.Context, reader *reading.Reader) method.Read {
	return func(d *document.Document, needs reading.Needs, each func(reading.Passage)) (int, error) {
		if c.Cache == "" {
			return reader.Read(ctx, d, needs, each)
		}
		answer, err := reader.Store(ctx, c.Cache, d, needs)
		if err != nil {
			return 0, err
		}
		return answer.Total, answer.Replay(each)
	}
}
