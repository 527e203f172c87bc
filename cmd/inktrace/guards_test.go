package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/internal/wire"
)

const apiKey = "a-key-of-enough-letters"

func TestNoServiceLeavesLoopbackUnguarded(t *testing.T) {
	u, _ := withTinyModel(t).withRewriter()
	for _, service := range []string{"all", "detector", "scorer", "rewriter"} {
		for _, flag := range []string{"--grpc", "--admin"} {
			u.refuses([]string{"serve", service, "--grpc", anyPort, "--http", anyPort, flag, "0.0.0.0:0"}, "--api-keys-file", "--allow-remote")
		}
	}
	// TLS alone lets anyone in.
	dir := writeCertificates(t.TempDir())
	u.refuses([]string{"serve", "--grpc", anyPort, "--http", "0.0.0.0:0", "--tls-cert", dir + "/tls.crt", "--tls-key", dir + "/tls.key"}, "--tls-client-ca")
}

func TestAPageOnAnotherSiteCannotDriveTheServer(t *testing.T) {
	u, _ := trained(t, "--method", "dk")
	s := u.serve("all")
	for _, test := range []struct {
		name, value string
		want        int
	}{
		{"Sec-Fetch-Site", "cross-site", 403}, {"Sec-Fetch-Site", "same-site", 403}, {"Origin", "http://other.test", 403}, {"Host", "rebound.test:8080", 403},
		{"Sec-Fetch-Site", "same-origin", 200}, {"Host", "localhost:8080", 200}, {"Host", "[::1]:8080", 200},
	} {
		if got := s.post(textBody("a"), test.name, test.value); got.StatusCode != test.want {
			t.Errorf("%v gave %d", test, got.StatusCode)
		}
	}
}

func TestKeysGuardEveryService(t *testing.T) {
	u, _ := trained(t, "--method", "dk")
	keys := fixture.Write(filepath.Join(t.TempDir(), "keys"), apiKey+"\n")
	c := u.with("INKTRACE_API_KEY="+apiKey).startCluster("--api-keys-file", keys)
	for key, want := range map[string]wire.Reason{"": wire.Unauthenticated, apiKey + "x": wire.Unauthenticated, apiKey: wire.Unspecified} {
		client := serving.Client{Key: key}
		_, detectErr := detectorv1.NewDetectorServiceClient(c.detector.dial(client)).Detect(t.Context(), &request{Text: newton(1), Method: "varybalance"})
		_, scoreErr := scorerv1.NewScorerServiceClient(c.scorer.dial(client)).GetInfo(t.Context(), &scorerv1.GetInfoRequest{})
		_, rewriteErr := rewriterv1.NewRewriterServiceClient(c.rewriter.dial(client)).Rewrite(t.Context(), &rewriterv1.RewriteRequest{Text: newton(1)})
		for _, err := range []error{detectErr, scoreErr, rewriteErr} {
			if wire.ReasonOf(err) != want || (err == nil) != (key == apiKey) {
				t.Errorf("the key %q gave %v", key, err)
			}
		}
		if got := c.detector.post(textBody("a"), "Authorization", "Bearer "+key); (got.StatusCode == http.StatusUnauthorized) == (key == apiKey) {
			t.Errorf("over HTTP, the key %q gave %d", key, got.StatusCode)
		}
	}
	remote := withTinyModel(t)
	remote.refuses([]string{"detect", "--text", "a", "--server", c.detector.grpc}, "API key")
	remote.detect([]string{"a"}, "--server", c.detector.grpc, "--api-key-file", keys)

	// A new key works, and has a rate of its own, without a restart.
	fixture.Write(keys, apiKey+"\nslow slow-"+apiKey+" 6\n")
	slow := func() reply { return c.detector.post(textBody("a"), "Authorization", "Bearer slow-"+apiKey) }
	eventually(t, "the new key works", func() bool { return slow().StatusCode == http.StatusOK })
	_, err := detectorv1.NewDetectorServiceClient(c.detector.dial(serving.Client{Key: "slow-" + apiKey})).Detect(t.Context(), &request{Text: "a"})
	if wait, hinted := wire.RetryAfter(err); wire.ReasonOf(err) != wire.RateLimited || !hinted || wait > 10*time.Second {
		t.Errorf("got %v, with the hint %v", err, wait)
	}
	if got := slow(); got.StatusCode != http.StatusTooManyRequests || got.Header.Get("Retry-After") == "" {
		t.Errorf("got %d and %v", got.StatusCode, got.Header)
	}
	remote.detect([]string{"a"}, "--server", c.detector.grpc, "--api-key-file", fixture.Write(filepath.Join(t.TempDir(), "key"), apiKey))
}

// writeCertificates puts a new authority's certificate into dir, and one from it that serves for loopback and as a client.
func writeCertificates(dir string) string {
	newKey := func() *ecdsa.PrivateKey { return fixture.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }
	write := func(name, kind string, der []byte) {
		fixture.Write(filepath.Join(dir, name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	expiry, authorityKey, key := time.Now().Add(time.Hour), newKey(), newKey()
	authority := &x509.Certificate{Subject: pkix.Name{CommonName: "authority"}, NotAfter: expiry, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	own := &x509.Certificate{Subject: pkix.Name{CommonName: "own"}, NotAfter: expiry, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	write("ca.crt", "CERTIFICATE", fixture.Must(x509.CreateCertificate(rand.Reader, authority, authority, authorityKey.Public(), authorityKey)))
	write("tls.crt", "CERTIFICATE", fixture.Must(x509.CreateCertificate(rand.Reader, own, authority, key.Public(), authorityKey)))
	write("tls.key", "PRIVATE KEY", fixture.Must(x509.MarshalPKCS8PrivateKey(key)))
	return dir
}

// httpsClient trusts the authority in dir, and shows the certificate in own unless that is empty.
func httpsClient(dir, own string) *http.Client {
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM([]byte(fixture.Read(dir + "/ca.crt")))
	if own != "" {
		config.Certificates = []tls.Certificate{fixture.Must(tls.LoadX509KeyPair(own+"/tls.crt", own+"/tls.key"))}
	}
	return &http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true, ForceAttemptHTTP2: true}}
}

func TestMutualTLSWithCertificatesThatChange(t *testing.T) {
	u, _ := trained(t, "--method", "dk")
	dir, stranger := writeCertificates(t.TempDir()), writeCertificates(t.TempDir())
	own := []string{"--tls-ca", dir + "/ca.crt", "--tls-cert", dir + "/tls.crt", "--tls-key", dir + "/tls.key"}
	s := u.startCluster(append(own, "--tls-client-ca", dir+"/ca.crt")...).detector
	passes := func(client *http.Client) bool {
		return sendWith(t.Context(), client, "POST", "https://"+s.http+"/v1/detect", textBody("a")).StatusCode == http.StatusOK
	}
	first, remote := httpsClient(dir, dir), withTinyModel(t)
	if !passes(first) || passes(httpsClient(dir, "")) || passes(httpsClient(dir, stranger)) || s.post(textBody("a")).StatusCode == http.StatusOK {
		t.Error("the wrong callers get in")
	}
	remote.detect([]string{"a"}, append(own, "--server", s.grpc)...)
	for _, flags := range [][]string{nil, own[:2], {"--tls-ca", stranger + "/ca.crt", own[2], own[3], own[4], own[5]}} {
		if o := remote.try("a", append([]string{"detect", "--server", s.grpc}, flags...)...); o.Success() || strings.Contains(o.stderr, "goroutine") {
			t.Errorf("%q gave %q", flags, o.stderr)
		}
	}

	writeCertificates(dir)
	eventually(t, "the new certificate is served", func() bool { return passes(httpsClient(dir, dir)) })
	if passes(first) {
		t.Error("the old certificate still gets in")
	}
}
