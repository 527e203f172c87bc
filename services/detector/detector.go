// Package detector is the service that gives verdicts. It reaches models only
// through the scorer's API.
package detector

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/profile"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/verdict"
)

// DefaultRate is the false-positive rate for callers who name none.
const DefaultRate = verdict.DefaultRate

// Config says what a detector uses.
type Config struct {
	// Scorer is required. It need not be reachable yet.
	Scorer scorerv1.ScorerServiceClient
	// Weights is a weights file, or a folder of them. Empty means the shipped ones.
	Weights string
}

// Detector implements the DetectorService.
type Detector struct {
	detectorv1.UnimplementedDetectorServiceServer

	scorer  scorerv1.ScorerServiceClient
	library *profile.Library

	binding  *semaphore.Weighted // guards reader and profiles; unlike a mutex, callers can stop waiting
	reader   *reading.Reader
	profiles map[string]*profile.Profile // by method, for reader's model
}

// New returns a detector.
func New(config Config) (*Detector, error) {
	library, err := profile.Open(config.Weights)
	if err != nil {
		return nil, err
	}
	return &Detector{scorer: config.Scorer, library: library, binding: semaphore.NewWeighted(1)}, nil
}

// Register adds the service to a gRPC server.
func (d *Detector) Register(server grpc.ServiceRegistrar) {
	detectorv1.RegisterDetectorServiceServer(server, d)
}

// Detect implements the DetectorService.
func (d *Detector) Detect(ctx context.Context, request *detectorv1.DetectRequest) (*detectorv1.DetectResponse, error) {
	name, rate := cmp.Or(request.GetMethod(), d.library.Methods()[0]), *cmp.Or(request.Fpr, new(DefaultRate))
	if err := cmp.Or(method.CheckName(name), verdict.CheckRate(rate)); err != nil {
		return nil, err
	}
	text, err := document.New(request.GetText())
	if err != nil {
		return nil, err
	}
	p, err := d.bind(ctx, name)
	if err != nil {
		return nil, err
	}

	read := func(d *document.Document, needs reading.Needs, each func(reading.Passage)) (int, error) {
		return p.Reader.Read(ctx, d, needs, each)
	}
	results, tokens, err := method.Apply(read, text, p.Method)
	if errors.Is(err, reading.ErrModelChanged) {
		d.forget(ctx)
	}
	if err != nil {
		return nil, err
	}
	response, err := verdict.Judge(p, text, tokens, results[0], rate)
	if err != nil {
		return nil, err
	}
	response.Id = request.GetId()
	return response, nil
}

// Warm checks that the default method has weights for the scorer's model, and loads them.
func (d *Detector) Warm(ctx context.Context) error {
	_, err := d.bind(ctx, d.library.Methods()[0])
	return err
}

// bind returns the method's profile for the scorer's model.
func (d *Detector) bind(ctx context.Context, name string) (*profile.Profile, error) {
	if err := d.binding.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer d.binding.Release(1)
	if p := d.profiles[name]; p != nil {
		return p, nil
	}
	if d.reader == nil {
		reader, err := reading.Connect(ctx, d.scorer)
		if err != nil {
			return nil, err
		}
		d.reader, d.profiles = reader, map[string]*profile.Profile{}
	}
	p, err := d.library.Bind(name, d.reader)
	if err != nil {
		d.reader, d.profiles = nil, nil // the operator may mend it by changing the scorer's model
		return nil, err
	}
	d.profiles[name] = p
	return p, nil
}

func (d *Detector) forget(ctx context.Context) {
	if d.binding.Acquire(ctx, 1) == nil {
		d.reader, d.profiles = nil, nil
		d.binding.Release(1)
	}
}
