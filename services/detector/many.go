package detector

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/ordered"
	"github.com/inktrace/inktrace/internal/safe"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/internal/wire"
)

// MaxBatch is the most texts in one call of DetectBatch.
const MaxBatch = 1000

// streamBytes is what a stream counts as, besides its texts.
const streamBytes = 256 << 10

// DetectBatch implements the DetectorService.
func (d *Detector) DetectBatch(ctx context.Context, batch *detectorv1.DetectBatchRequest) (*detectorv1.DetectBatchResponse, error) {
	if len(batch.GetRequests()) > MaxBatch {
		return nil, wire.Errorf(wire.InvalidField, "a batch may have %d requests; split it, or use DetectStream", MaxBatch)
	}
	ticket, err := d.gate.Enter(max(proto.Size(batch), streamBytes))
	if err != nil {
		return nil, err
	}
	defer ticket.Release()
	results := slices.Collect(d.detectEach(ctx, slices.Values(batch.GetRequests()), d.detect))
	return &detectorv1.DetectBatchResponse{Results: results}, ctx.Err()
}

// DetectStream implements the DetectorService.
func (d *Detector) DetectStream(stream grpc.BidiStreamingServer[detectorv1.DetectStreamRequest, detectorv1.DetectStreamResponse]) error {
	ticket, err := d.gate.Enter(streamBytes)
	if err != nil {
		return err
	}
	defer ticket.Release()
	ctx := stream.Context()
	requests, ending := receive(stream)
	for result := range d.detectEach(ctx, requests, d.detectWhenThereIsRoom) {
		if err := stream.Send(&detectorv1.DetectStreamResponse{Result: result}); err != nil {
			return err
		}
	}
	select {
	case err = <-ending:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if errors.Is(err, io.EOF) {
		return ctx.Err()
	}
	return err
}

var errStopping = wire.Errorf(wire.Stopping, "the server is stopping; send the texts that have no result on a new stream")

// receive yields a stream's requests until it ends or the server stops, and then says why on ending.
func receive(stream grpc.BidiStreamingServer[detectorv1.DetectStreamRequest, detectorv1.DetectStreamResponse]) (_ iter.Seq[*detectorv1.DetectRequest], ending <-chan error) {
	ended := make(chan error, 1)
	return func(yield func(*detectorv1.DetectRequest) bool) {
		for {
			var message *detectorv1.DetectStreamRequest
			received := make(chan error, 1)
			go func() { // it ends with the call at the latest
				var err error
				message, err = stream.Recv()
				received <- err
			}()
			err := errStopping
			select {
			case err = <-received:
			case <-serving.Stopping(stream.Context()):
			}
			if err != nil {
				ended <- err
				return
			}
			if !yield(message.GetRequest()) {
				return
			}
		}
	}, ended
}

type detectFunc = func(context.Context, *detectorv1.DetectRequest) (*detectorv1.DetectResponse, error)

// detectEach works on a few requests at a time. They wait for room, since that slows their caller down.
func (d *Detector) detectEach(ctx context.Context, requests iter.Seq[*detectorv1.DetectRequest], detect detectFunc) iter.Seq[*detectorv1.Result] {
	size := func(r *detectorv1.DetectRequest) int { return proto.Size(r) }
	return ordered.Map(admission.Patient(ctx), requests, size, func(ctx context.Context, request *detectorv1.DetectRequest) *detectorv1.Result {
		var response *detectorv1.DetectResponse
		err := safe.Do(ctx, func() (err error) {
			if err = serving.Pace(ctx); err == nil {
				response, err = detect(ctx, cmp.Or(request, &detectorv1.DetectRequest{}))
			}
			return err
		})
		if err != nil {
			failure := &detectorv1.Error{Reason: wire.ReasonOf(err), Message: wire.Message(err)}
			return &detectorv1.Result{Id: request.GetId(), Outcome: &detectorv1.Result_Error{Error: failure}}
		}
		return &detectorv1.Result{Id: request.GetId(), Outcome: &detectorv1.Result_Response{Response: response}}
	})
}

func (d *Detector) detectWhenThereIsRoom(ctx context.Context, request *detectorv1.DetectRequest) (response *detectorv1.DetectResponse, err error) {
	err = admission.Retry(ctx, func() (err error) {
		response, err = d.Detect(ctx, request)
		return err
	})
	return response, err
}
