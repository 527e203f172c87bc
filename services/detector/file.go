package detector

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/formats"
	"github.com/inktrace/inktrace/internal/telemetry"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/method"
)

// DetectFile implements the DetectorService.
func (d *Detector) DetectFile(ctx context.Context, request *detectorv1.DetectFileRequest) (*detectorv1.DetectFileResponse, error) {
	options := cmp.Or(request.GetOptions(), &detectorv1.DetectRequest{})
	if options.GetText()+options.GetId() != "" || len(options.GetRewrites()) > 0 {
		return nil, wire.Errorf(wire.InvalidField, "options cannot have a text, an id or rewrites, which come from the file")
	}
	kinds, _, err := d.settings(options)
	if err != nil {
		return nil, err
	}
	// Until it has been read, a file may unpack to a whole text.
	ticket, err := d.gate.Enter(max(len(request.GetContent()), wire.MaxTextBytes/4))
	if err != nil {
		return nil, err
	}
	defer ticket.Release()
	records, size, err := readFile(ctx, request, method.RewritesFor(kinds) > 0)
	if err == nil {
		err = ticket.Resize(len(request.GetContent()) + max(size, streamBytes))
	}
	if err != nil {
		return nil, err
	}

	requests, failures := make([]*detectorv1.DetectRequest, len(records)), map[*detectorv1.DetectRequest]error{}
	for i, r := range records {
		requests[i] = proto.CloneOf(options)
		requests[i].Id, requests[i].Text, requests[i].Rewrites, failures[requests[i]] = r.ID, r.Text, r.Rewrites, r.Err
	}
	results := d.detectEach(ctx, slices.Values(requests), func(ctx context.Context, r *detectorv1.DetectRequest) (*detectorv1.DetectResponse, error) {
		if failures[r] != nil {
			return nil, failures[r]
		}
		return d.detect(ctx, r)
	})
	return &detectorv1.DetectFileResponse{Results: slices.Collect(results)}, ctx.Err()
}

// readFile returns a file's records and their size, if they are within a batch's limits.
func readFile(ctx context.Context, request *detectorv1.DetectFileRequest, withRewrites bool) (records []formats.Record, size int, err error) {
	ctx, end := telemetry.Stage(ctx, "read")
	defer end()
	options := formats.Options{Format: request.GetFormat(), TextField: request.GetTextField(), IDField: request.GetIdField(), MaxBytes: wire.MaxMessageBytes}
	options.Read(ctx, cmp.Or(request.GetName(), "file"), bytes.NewReader(request.GetContent()), func(r formats.Record) bool {
		if withRewrites {
			r.ReadRewrites()
		}
		r.Fields = nil
		records, size = append(records, r), size+len(r.Text)
		return len(records) <= MaxBatch
	})
	if len(records) > MaxBatch {
		err = wire.Errorf(wire.TextTooLong, "the file has more than %d texts; split it, or use `inktrace detect --server`", MaxBatch)
	}
	return records, size, err
}
