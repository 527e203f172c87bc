package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"time"

	"github.com/inktrace/inktrace/internal/serving"
)

// listenFlags say where a server listens, and what guards it.
type listenFlags struct {
	GRPC  string `name:"grpc" placeholder:"HOST:PORT" help:"Where to serve gRPC. The default is 127.0.0.1:50051, or port 50052 for a scorer and 50053 for a rewriter."`
	HTTP  string `name:"http" default:"127.0.0.1:8080" help:"Where the detector serves JSON and its web page."`
	Admin string `placeholder:"HOST:PORT" help:"Where to serve /livez, /readyz and /metrics, with no key or TLS. The default is nowhere."`

	APIKeysFile string        `name:"api-keys-file" group:"Guards" placeholder:"FILE" help:"The keys that callers may use, one a line."`
	KeyRate     int           `group:"Guards" default:"6000" help:"The most texts a minute for each key. 0 is no limit."`
	TLSClientCA string        `name:"tls-client-ca" group:"Guards" placeholder:"FILE" help:"Requires of each caller a certificate from this authority."`
	AllowRemote bool          `group:"Guards" help:"Says that something else guards the server, so that it may leave loopback without keys or client certificates."`
	Timeout     time.Duration `group:"Guards" default:"1h" help:"The longest that a call may take."`
}

func (f listenFlags) isGuarded() bool { return f.AllowRemote || f.APIKeysFile+f.TLSClientCA != "" }

func (f listenFlags) guards(own clientFlags) (config serving.Config, err error) {
	config.Timeout = f.Timeout
	if f.APIKeysFile != "" {
		config.Keys, err = serving.ReadKeys(f.APIKeysFile, f.KeyRate)
	}
	if err == nil && own.TLSCert+own.TLSKey+f.TLSClientCA != "" {
		config.TLS, err = serving.ServerTLS(own.TLSCert, own.TLSKey, f.TLSClientCA)
	}
	return config, err
}

// listeners are nil where nothing is served.
type listeners struct{ grpc, http, admin net.Listener }

func (f listenFlags) listenAll(ctx context.Context, s *stack, service string) (l listeners, err error) {
	port, alone := map[string]string{"scorer": "50052", "rewriter": "50053"}[service]
	l.grpc, err = f.listen(ctx, s, cmp.Or(f.GRPC, "127.0.0.1:"+cmp.Or(port, "50051")))
	if err == nil && !alone && f.HTTP != "" {
		l.http, err = f.listen(ctx, s, f.HTTP)
	}
	if err == nil && f.Admin != "" {
		l.admin, err = f.listen(ctx, s, f.Admin)
	}
	return l, err
}

func (f listenFlags) listen(ctx context.Context, s *stack, address string) (net.Listener, error) {
	if host, port, err := net.SplitHostPort(address); err == nil && host == "" && !f.isGuarded() {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	if !resolved.IP.IsLoopback() && !f.isGuarded() {
		return nil, fmt.Errorf("%s is open to other machines; guard it with --api-keys-file or --tls-client-ca, or add --allow-remote if something else does", address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
	if err == nil {
		s.onClose(func() { listener.Close() })
	}
	return listener, err
}
