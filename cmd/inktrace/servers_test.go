package main

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"google.golang.org/grpc"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/serving"
)

const anyPort = "127.0.0.1:0"

type request = detectorv1.DetectRequest

// server is a running `inktrace serve`.
type server struct {
	*process
	user
	grpc, http, admin string
}

// serve starts a service, and returns once it listens.
func (u user) serve(service string, flags ...string) server {
	u.t.Helper()
	last := cmp.Or(map[string]string{"scorer": "grpc", "rewriter": "grpc"}[service], "http")
	s := server{user: u, process: u.startUntil(last+`\W+127.*\n`, append([]string{"serve", service, "--grpc", anyPort, "--http", anyPort, "--admin", anyPort}, flags...)...)}
	for name, address := range map[string]*string{"grpc": &s.grpc, "http": &s.http, "admin": &s.admin} {
		if match := regexp.MustCompile(name + `\W+(127[\d.:]+)`).FindStringSubmatch(s.log()); match != nil {
			*address = match[1]
		}
	}
	return s
}

// ready waits until the server says that it is.
func (s server) ready() server {
	s.t.Helper()
	eventually(s.t, "the server is ready", func() bool { return s.send("GET", "http://"+s.admin+"/readyz", "").StatusCode == http.StatusOK })
	return s
}

func (s server) dial(client serving.Client) *grpc.ClientConn {
	conn := fixture.Must(client.Dial(s.grpc))
	s.t.Cleanup(func() { conn.Close() })
	return conn
}

func (s server) detector() detectorv1.DetectorServiceClient {
	return detectorv1.NewDetectorServiceClient(s.dial(serving.Client{}))
}

type reply struct {
	*http.Response
	body string
}

// send makes an HTTP request, with headers given as names and values in turn.
func (u user) send(method, url, body string, header ...string) reply {
	return sendWith(u.t.Context(), http.DefaultClient, method, url, body, header...)
}

func sendWith(ctx context.Context, client *http.Client, method, url, body string, header ...string) reply {
	r := fixture.Must(http.NewRequestWithContext(ctx, method, url, strings.NewReader(body)))
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	response, err := client.Do(r)
	if err != nil {
		return reply{&http.Response{}, err.Error()}
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body) // one that is cut off fails the check on it
	return reply{response, string(content)}
}

func (s server) post(body string, header ...string) reply {
	return s.send("POST", "http://"+s.http+"/v1/detect", body, header...)
}

func textBody(text string) string { return jsonLines([]map[string]string{{"id": "t", "text": text}}) }

func (s server) metrics() string { return s.send("GET", "http://"+s.admin+"/metrics", "").body }

// metric adds up all the series of a name.
func (s server) metric(name string) (sum float64) {
	for _, match := range regexp.MustCompile(`(?m)^`+name+`(?:\{.*\})? (\S+)$`).FindAllStringSubmatch(s.metrics(), -1) {
		sum += fixture.Must(strconv.ParseFloat(match[1], 64))
	}
	return sum
}

// cluster is the three services, each in a process of its own.
type cluster struct {
	scorer, rewriter, detector server
	chat                       *fixture.Chat
}

func (u user) startCluster(flags ...string) (c cluster) {
	withChat, chat := u.withRewriter()
	c.scorer, c.rewriter, c.chat = u.serve("scorer", flags...), withChat.serve("rewriter", flags...), chat
	c.detector = u.serve("detector", append(flags, "--scorer", c.scorer.grpc, "--rewriter", c.rewriter.grpc)...).ready()
	return c
}
