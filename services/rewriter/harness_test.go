package rewriter

import (
	"context"
	"path/filepath"
	"testing"

	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/serving"
)

const (
	text = "The ferry was late again, so we walked round by the old mill and got home after dark."
	key  = "sk_secret"
)

type call = fixture.ChatCall

func revise(c call) { c.Reply(fixture.Revise(c.Text, c.Number)) }

// client calls a rewriter over gRPC.
type client struct {
	rewriterv1.RewriterServiceClient
	*fixture.Chat
}

// start serves a rewriter whose chat API is answer.
func start(t *testing.T, config Config, answer func(call)) client {
	chat := fixture.StartChat(t, answer)
	config.URL, config.Model = chat.URL+config.URL, "chatty"
	return client{serve(t, config), chat}
}

func serve(t *testing.T, config Config) rewriterv1.RewriterServiceClient {
	server := serving.Config{}.Start(fixture.Must(New(config)))
	conn := fixture.Must(server.Dial())
	t.Cleanup(func() {
		conn.Close()
		server.Stop(0)
	})
	return rewriterv1.NewRewriterServiceClient(conn)
}

func (c client) ask(ctx context.Context, text string, count uint32) (*rewriterv1.RewriteResponse, error) {
	return c.Rewrite(ctx, &rewriterv1.RewriteRequest{Text: text, Count: count})
}

func keyFile(t *testing.T) string {
	return fixture.Write(filepath.Join(t.TempDir(), "key"), "\ufeff"+key+"\r\n")
}
