// Package detector is the service that gives verdicts. It reaches models only
// through the scorer's and the rewriter's APIs.
package detector

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"

	"go.opentelemetry.io/otel/metric"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/telemetry"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/profile"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/rewrites"
	"github.com/inktrace/inktrace/services/detector/internal/verdict"
)

// DefaultRate is the false-positive rate for callers who name none.
const DefaultRate = verdict.DefaultRate

// These bound the detector's memory, which is some twenty times the size of the texts that it holds. The scorer bounds the work.
const mostBytes, leastBytes = 12 * wire.MaxTextBytes, 8 << 10

var verdicts = telemetry.Must(telemetry.Meter.Int64Counter("inktrace.verdicts", metric.WithDescription("Verdicts, by method and outcome.")))

// Config says what a detector uses.
type Config struct {
	// Scorer is required. It need not be reachable yet.
	Scorer scorerv1.ScorerServiceClient
	// Rewriter is asked only by methods that need rewrites. With none, callers must send their own.
	Rewriter rewriterv1.RewriterServiceClient
	// Weights is a weights file, or a folder of them. Empty means the shipped ones.
	Weights string
}

// Detector implements the DetectorService.
type Detector struct {
	detectorv1.UnimplementedDetectorServiceServer

	scorer   scorerv1.ScorerServiceClient
	rewriter rewriterv1.RewriterServiceClient
	library  *profile.Library
	gate     *admission.Gate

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
	return &Detector{
		scorer: config.Scorer, rewriter: config.Rewriter, library: library, binding: semaphore.NewWeighted(1),
		gate: admission.NewGate("detector", mostBytes, "bytes of texts"),
	}, nil
}

// Register adds the service to a gRPC server.
func (d *Detector) Register(server grpc.ServiceRegistrar) {
	detectorv1.RegisterDetectorServiceServer(server, d)
}

// Detect implements the DetectorService.
func (d *Detector) Detect(ctx context.Context, request *detectorv1.DetectRequest) (*detectorv1.DetectResponse, error) {
	ticket, err := d.gate.Enter(max(proto.Size(request), leastBytes))
	if err != nil {
		return nil, err
	}
	defer ticket.Release()
	return d.detect(ctx, request)
}

func (d *Detector) detect(ctx context.Context, request *detectorv1.DetectRequest) (*detectorv1.DetectResponse, error) {
	kinds, options, err := d.settings(request)
	if err != nil {
		return nil, err
	}
	_, prepared := telemetry.Stage(ctx, "prepare")
	subject, err := method.Prepare(request.GetText(), kinds, rewrites.Source{
		Own: request.GetRewrites(), Rewriter: d.rewriter, Count: int(request.GetRewriteCount()),
	})
	if prepared(); err != nil {
		return nil, err
	}
	profiles, err := d.bind(ctx, kinds)
	if err != nil {
		return nil, err
	}

	ctx, judged := telemetry.Stage(ctx, "judge")
	defer judged()
	responses, err := verdict.Judge(ctx, profiles[0].Reader.Read, subject, profiles, options)
	if err == nil && request.GetSurprises() {
		responses[0].Surprises, err = profiles[0].Reader.Surprises(admission.Patient(ctx), subject.Document)
	}
	if errors.Is(err, reading.ErrModelChanged) {
		d.forget(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, response := range responses {
		response.Id = request.GetId()
		verdicts.Add(ctx, 1, telemetry.With("method", response.GetMethod(), "verdict", response.GetVerdict().String()))
	}
	responses[0].ExtraResults = responses[1:]
	return responses[0], nil
}

// settings returns how a request wants its text judged.
func (d *Detector) settings(request *detectorv1.DetectRequest) ([]method.Kind, verdict.Options, error) {
	options := verdict.Options{Rate: *cmp.Or(request.Fpr, new(DefaultRate)), Details: request.GetDetails()}
	if len(request.GetExtraMethods()) > len(method.Kinds) {
		return nil, options, wire.Errorf(wire.InvalidField, "extra_methods has more entries than there are methods")
	}
	kinds, err := method.Find(append([]string{cmp.Or(request.GetMethod(), d.library.Kinds()[0].Name)}, request.GetExtraMethods()...)...)
	return kinds, options, cmp.Or(err, verdict.CheckRate(options.Rate))
}

// Warm checks that the default method has weights for the scorer's model, and loads them.
func (d *Detector) Warm(ctx context.Context) error {
	_, err := d.bind(ctx, d.library.Kinds()[:1])
	if wire.ReasonOf(err) == wire.NotConfigured {
		slog.Warn("callers must name a method", "cause", wire.Message(err))
		return nil
	}
	return err
}

// bind returns the methods' profiles for the scorer's model.
func (d *Detector) bind(ctx context.Context, kinds []method.Kind) (profiles []*profile.Profile, err error) {
	if err := d.binding.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer d.binding.Release(1)
	if slices.ContainsFunc(kinds, func(k method.Kind) bool { return d.profiles[k.Name] == nil }) {
		if err := d.connect(ctx); err != nil {
			return nil, err
		}
	}
	for _, kind := range kinds {
		if d.profiles[kind.Name] == nil {
			if d.profiles[kind.Name], err = d.library.Bind(kind, d.reader); err != nil {
				return nil, err
			}
		}
		profiles = append(profiles, d.profiles[kind.Name])
	}
	return profiles, nil
}

// connect learns the scorer's model, unless it is the one that is known. A method that
// could not be bound gets another chance this way, once the operator has changed it.
func (d *Detector) connect(ctx context.Context) error {
	if d.reader != nil && d.reader.IsCurrent(ctx) {
		return nil
	}
	reader, err := reading.Connect(ctx, d.scorer)
	if err == nil {
		d.reader, d.profiles = reader, map[string]*profile.Profile{}
	}
	return err
}

func (d *Detector) forget(ctx context.Context) {
	if d.binding.Acquire(ctx, 1) == nil {
		d.reader, d.profiles = nil, nil
		d.binding.Release(1)
	}
}
