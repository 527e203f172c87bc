package serving

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
)

// wayward does what a request's text says.
type wayward struct {
	rewriterv1.UnimplementedRewriterServiceServer
}

func (w wayward) Register(server grpc.ServiceRegistrar) {
	rewriterv1.RegisterRewriterServiceServer(server, w)
}

func (wayward) Rewrite(ctx context.Context, request *rewriterv1.RewriteRequest) (*rewriterv1.RewriteResponse, error) {
	switch request.Text {
	case "panic":
		panic("a secret")
	case "hang":
		<-ctx.Done()
	}
	return &rewriterv1.RewriteResponse{}, ctx.Err()
}

func TestAPanicOrAHangFailsOneCall(t *testing.T) {
	server := Config{Timeout: time.Second}.Start(wayward{})
	defer server.Stop(0)
	client := rewriterv1.NewRewriterServiceClient(fixture.Must(server.Dial()))
	for _, test := range []struct {
		text string
		want codes.Code
	}{{"panic", codes.Internal}, {"hang", codes.DeadlineExceeded}, {strings.Repeat("a", wire.MaxMessageBytes), codes.ResourceExhausted}, {"", codes.OK}} {
		if _, err := client.Rewrite(t.Context(), &rewriterv1.RewriteRequest{Text: test.text}); status.Code(err) != test.want || strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("%.10q gave %v", test.text, err)
		}
	}
}

func TestSilentConnectionsAreClosed(t *testing.T) {
	listen := func() net.Listener { return fixture.Must(net.Listen("tcp", "127.0.0.1:0")) }
	server, forGRPC, forHTTP := Config{}.Start(wayward{}), listen(), listen()
	defer server.Stop(0)
	go func() { _ = server.Serve(forGRPC) }()
	defer Config{}.ServeHTTP(forHTTP, http.NotFoundHandler(), true, nil).Stop(0)

	var clients sync.WaitGroup
	for listener, opening := range map[net.Listener]string{forGRPC: "PRI * ", forHTTP: "POST / HTTP/1.1\r\n"} {
		clients.Go(func() {
			conn := fixture.Must(net.Dial("tcp", listener.Addr().String()))
			defer conn.Close()
			fixture.Must(io.WriteString(conn, opening))
			fixture.Check(conn.SetDeadline(time.Now().Add(3 * handshakeTime)))
			if _, err := io.Copy(io.Discard, conn); err != nil {
				if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
					t.Errorf("a connection that sent only %q stayed open", opening)
				}
			}
		})
	}
	clients.Wait()
}

func TestKeyFilesAsPeopleSaveThem(t *testing.T) {
	const a, b = "aaaaaaaaaaaaaaaa", "bbbbbbbbbbbbbbbb"
	read := func(content string) (*Keys, error) {
		return ReadKeys(fixture.Write(filepath.Join(t.TempDir(), "keys"), content), 60)
	}
	for _, content := range []string{a + "\nbob " + b + " 5\n", "\ufeff# Keys\r\n\r\n " + a + " \r\nbob\t" + b + "\t5", a + "\rbob " + b + " 5\r"} {
		keys := fixture.Must(read(content))
		first, second := fixture.Must(keys.find("Bearer "+a)), fixture.Must(keys.find("bearer "+b))
		if _, err := keys.find("Bearer "); first.perMinute != 60 || second.perMinute != 5 || second.name != "bob" || err == nil {
			t.Errorf("%q gave %v, %v and %v", content, first, second, err)
		}
	}
	for _, content := range []string{"", "# None\n", "short", a + " bob", "bob " + a + " fast", "bob " + a + " 1 2"} {
		if _, err := read(content); err == nil || strings.Contains(err.Error(), a) {
			t.Errorf("%q gave %v", content, err)
		}
	}
}
