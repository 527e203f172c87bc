// Usage: INKTRACE_API_KEY=KEY go run . HOST:PORT TEXT
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
)

func main() {
	conn, err := grpc.NewClient(os.Args[1], grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	ctx, text := metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+os.Getenv("INKTRACE_API_KEY")), os.Args[2]
	response, err := detectorv1.NewDetectorServiceClient(conn).Detect(ctx, &detectorv1.DetectRequest{Text: text})
	if cancel(); err != nil {
		for _, detail := range status.Convert(err).Details() {
			if info, ok := detail.(*errdetails.ErrorInfo); ok {
				log.Fatal(info.GetReason())
			}
		}
		log.Fatal(err)
	}
	for _, span := range response.GetSpans() {
		fmt.Println(span.GetVerdict(), text[span.GetStart():span.GetEnd()])
	}
}
