package main

import (
	"context"
	"errors"
	"io"
	"sync"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/wire"
)

// pipe lets many goroutines share one DetectStream. If its server goes, it opens another.
type pipe struct {
	ctx    context.Context
	client detectorv1.DetectorServiceClient

	mu      sync.Mutex // guards current, and keeps requests in the order of their turns
	current *leg
}

// leg is one stream.
type leg struct {
	detectorv1.DetectorService_DetectStreamClient
	// last is closed once the latest request has had its result.
	last chan struct{}
	err  error // guarded by the turns
}

func (p *pipe) detect(request *detectorv1.DetectRequest) (*detectorv1.DetectResponse, error) {
	var result *detectorv1.Result
	err := admission.Retry(admission.Patient(p.ctx), func() (err error) {
		result, err = p.exchange(request)
		return err
	})
	if failure := result.GetError(); failure != nil {
		err = wire.Errorf(failure.GetReason(), "%s", failure.GetMessage())
	}
	return result.GetResponse(), err
}

// exchange sends a request, and receives once those before it have.
func (p *pipe) exchange(request *detectorv1.DetectRequest) (*detectorv1.Result, error) {
	done := make(chan struct{})
	defer close(done)
	l, before, err := p.send(request, done)
	if err != nil {
		return nil, err
	}
	<-before
	var response *detectorv1.DetectStreamResponse
	if l.err == nil {
		response, l.err = l.Recv()
	}
	if l.err != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.current == l {
			p.current = nil
		}
	}
	return response.GetResult(), l.err
}

func (p *pipe) send(request *detectorv1.DetectRequest, done chan struct{}) (l *leg, before chan struct{}, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		stream, err := p.client.DetectStream(p.ctx)
		if err != nil {
			return nil, nil, err
		}
		p.current = &leg{DetectorService_DetectStreamClient: stream, last: make(chan struct{})}
		close(p.current.last)
	}
	l = p.current
	// A stream that has ended says why when it is read.
	if err := l.Send(&detectorv1.DetectStreamRequest{Request: request}); err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	before, l.last = l.last, done
	return l, before, nil
}
