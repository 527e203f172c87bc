package serving

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"

	"google.golang.org/grpc/credentials"
)

// watchTLS returns a configuration with a certificate and with authorities in both
// roles, from PEM files that may change. A path that is empty leaves that part out.
func watchTLS(certFile, keyFile, authorityFile string) (*watched[*tls.Config], error) {
	w, err := watchFiles(func(contents [][]byte) (*tls.Config, error) {
		config := &tls.Config{MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}}
		if certFile+keyFile != "" {
			certificate, err := tls.X509KeyPair(contents[0], contents[1])
			if err != nil {
				return nil, err
			}
			config.Certificates = []tls.Certificate{certificate}
		}
		if authorityFile != "" {
			pool := x509.NewCertPool()
			if !pool.AppendCertsFromPEM(contents[2]) {
				return nil, errors.New("the authority's file holds no certificate")
			}
			config.RootCAs, config.ClientCAs, config.ClientAuth = pool, pool, tls.RequireAndVerifyClientCert
		}
		return config, nil
	}, certFile, keyFile, authorityFile)
	if err != nil {
		return nil, fmt.Errorf("cannot use the certificate %q, its key %q and the authority %q: %w", certFile, keyFile, authorityFile, err)
	}
	return w, nil
}

// ServerTLS returns a server's configuration. With an authority, every client needs a certificate from it.
func ServerTLS(certFile, keyFile, clientAuthorityFile string) (*tls.Config, error) {
	if certFile == "" || keyFile == "" {
		return nil, errors.New("serving TLS takes both --tls-cert and --tls-key")
	}
	w, err := watchTLS(certFile, keyFile, clientAuthorityFile)
	return &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return w.get(), nil }}, err
}

// clientTLS uses the files as they are at each handshake.
type clientTLS struct {
	credentials.TransportCredentials
	config *watched[*tls.Config]
}

func (c clientTLS) ClientHandshake(ctx context.Context, authority string, conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	return credentials.NewTLS(c.config.get()).ClientHandshake(ctx, authority, conn)
}

func (c clientTLS) Clone() credentials.TransportCredentials { return c }
