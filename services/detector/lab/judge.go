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

// binder is Bind or Borrow.
type binder func(*profile.Library, method.Kind, *reading.Reader) (*profile.Profile, error)

// judgeAll gives every method's verdict on every example, as Detect would.
func judgeAll(ctx context.Context, c Config, examples []Example, weights string, bind binder) (*judged, error) {
	library, err := profile.Open(weights)
	if err != nil {
		return nil, err
	}
	reader, err := reading.Connect(ctx, c.Scorer)
	if err != nil {
		return nil, err
	}
	j, kinds := &judged{}, c.kinds(library.Kinds())
	job := fmt.Sprint("judge", c.Rate, c.RewriterModel, c.Rewrites, reader.Fingerprint, reader.SiblingFingerprint)
	for _, kind := range kinds {
		p, err := bind(library, kind, reader)
		if err != nil {
			return nil, err
		}
		j.profiles, job = append(j.profiles, p), job+p.Name+p.ID
	}
	if j.work, err = workDir(job, examples); err != nil {
		return nil, err
	}
	journal, err := openJournal(filepath.Join(j.work, "journal"))
	if err != nil {
		return nil, err
	}
	defer journal.file.Close()

	j.texts, j.failures, err = scoreAll(ctx, c, "scoring", kinds, examples, func(ctx context.Context, e *Example, s method.Subject) (verdicts, error) {
		return journal.once(e, func() (verdicts, error) {
			all, err := verdict.Judge(ctx, throughCache(reader, c.Cache), s, j.profiles, verdict.Options{Rate: c.Rate})
			if err != nil {
				return nil, err
			}
			for _, r := range all {
				for _, span := range r.GetSpans() {
					span.Text = ""
				}
			}
			return all, checkRewrites(s)
		})
	})
	return j, err
}

// throughCache reads by way of the folder, unless that is empty.
func throughCache(reader *reading.Reader, folder string) reading.Read {
	return func(ctx context.Context, d *document.Document, needs reading.Needs, each func(reading.Passage)) (int, error) {
		if folder == "" {
			return reader.Read(ctx, d, needs, each)
		}
		answer, err := reader.Store(ctx, folder, d, needs)
		if err != nil {
			return 0, err
		}
		return answer.Total, answer.Replay(each)
	}
}
