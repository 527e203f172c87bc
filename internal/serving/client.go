package serving

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc/filters"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	_ "google.golang.org/grpc/balancer/leastrequest" // for balancing
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
)

// Client says who a caller is, and whom it trusts. Its zero value is an anonymous one without TLS.
type Client struct {
	// Key is an API key, unless KeyFile holds one.
	Key, KeyFile string
	// AuthorityFile turns TLS on, with that authority in place of the system's.
	AuthorityFile string
	// CertFile and CertKeyFile are for a server that asks for a certificate.
	CertFile, CertKeyFile string
}

// Dial connects to every replica behind an address, or behind several with commas
// between them. "https://" before it turns TLS on.
func (c Client) Dial(address string) (*grpc.ClientConn, error) {
	address, secure := strings.CutPrefix(address, "https://")
	options := []grpc.DialOption{
		grpc.WithDisableServiceConfig(), // none from DNS
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"least_request_experimental": {}}], "healthCheckConfig": {"serviceName": ""}}`),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingTime, Timeout: handshakeTime}),
		// A server that comes back is found within seconds, where gRPC would take minutes.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff: backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 2 * time.Second}, MinConnectTimeout: handshakeTime,
		}),
	}
	if strings.Contains(address, ",") {
		var state resolver.State
		for one := range strings.SplitSeq(address, ",") {
			one = strings.TrimPrefix(strings.TrimSpace(one), "https://")
			state.Addresses = append(state.Addresses, resolver.Address{Addr: one, ServerName: one})
		}
		list := manual.NewBuilderWithScheme("list")
		list.InitialState(state)
		address, options = "list:///replicas", append(options, grpc.WithResolvers(list))
	}
	if c.Key+c.KeyFile != "" {
		key, err := watchFiles(func(contents [][]byte) (string, error) {
			if c.KeyFile == "" {
				return strings.TrimSpace(c.Key), nil
			}
			return strings.TrimSpace(strings.TrimPrefix(string(contents[0]), "\ufeff")), nil
		}, c.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cannot use --api-key-file: %w", err)
		}
		options = append(options, grpc.WithPerRPCCredentials(bearer{key}))
	}
	return c.dial(address, secure || c.AuthorityFile != "", options...)
}

func (c Client) dial(address string, secure bool, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if secure {
		config, err := watchTLS(c.CertFile, c.CertKeyFile, c.AuthorityFile)
		if err != nil {
			return nil, err
		}
		transport = clientTLS{credentials.NewTLS(nil), config}
	}
	return grpc.NewClient(address, append(options,
		grpc.WithTransportCredentials(transport),
		// Texts go to the address that was named, never by way of HTTPS_PROXY.
		grpc.WithNoProxy(),
		grpc.WithStatsHandler(otelgrpc.NewClientHandler(otelgrpc.WithFilter(filters.Not(filters.HealthCheck())))),
		// An answer repeats its text for each method that gives spans.
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
	)...)
}

type bearer struct{ key *watched[string] }

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + b.key.get()}, nil
}

// RequireTransportSecurity is false, since a cluster's network or mesh may be what protects the key.
func (bearer) RequireTransportSecurity() bool { return false }
