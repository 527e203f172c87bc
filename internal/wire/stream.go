package wire

import (
	"errors"
	"io"

	"google.golang.org/grpc"
)

// Receive calls each with every message of stream, until either fails.
func Receive[M any](stream grpc.ServerStreamingClient[M], each func(*M) error) error {
	for {
		message, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = each(message)
		}
		if err != nil {
			return err
		}
	}
}
