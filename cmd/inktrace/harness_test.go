package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/fixture"
)

// The tests run their own binary as the program.
const asProgram = "RUN_AS_INKTRACE"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

type response = detectorv1.DetectResponse

const (
	human     = detectorv1.Verdict_VERDICT_HUMAN
	llm       = detectorv1.Verdict_VERDICT_LLM
	mixed     = detectorv1.Verdict_VERDICT_MIXED
	uncertain = detectorv1.Verdict_VERDICT_UNCERTAIN
)

func flagged(r *response) bool { return r.Verdict == llm || r.Verdict == mixed }

// user runs inktrace, never with a network.
type user struct {
	t   testing.TB
	env []string
}

// withRealModel is a user who has the default model.
func withRealModel(t testing.TB) user {
	u := user{t: t}
	fixture.SkipWithoutModel(t, u.try("", "logprobs", "--text", "a").stderr)
	return u
}

// withTinyModel is a user with caches of their own, whose model has random weights.
func withTinyModel(t testing.TB) user {
	home := t.TempDir()
	model := fixture.TinyModel(t, map[string]any{"max_position_embeddings": 256})
	return user{t, []string{"HOME=" + home, "XDG_CACHE_HOME=" + home, "LocalAppData=" + home, "HF_HOME=" + home, "HF_HUB_CACHE=", "INKTRACE_MODEL=" + model}}
}

func (u user) with(env ...string) user { return user{u.t, slices.Concat(u.env, env)} }

func (u user) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(u.t.Context(), fixture.Must(os.Executable()), args...)
	command.Env = append(append(os.Environ(), asProgram+"=1", "HF_HUB_OFFLINE=1"), u.env...)
	return command
}

type outcome struct {
	stdout, stderr string
	*os.ProcessState
}

func (u user) try(stdin string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	command := u.command(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	_ = command.Run() // the caller looks at the exit status
	return outcome{stdout.String(), stderr.String(), command.ProcessState}
}

func (u user) run(stdin string, args ...string) string {
	u.t.Helper()
	o := u.try(stdin, args...)
	if !o.Success() {
		u.t.Fatalf("%q failed: %s%.500s", args, o.stderr, o.stdout)
	}
	return o.stdout
}

// refuses checks that a command fails, with a message that has each of says.
func (u user) refuses(args []string, says ...string) {
	u.t.Helper()
	o := u.try("", args...)
	for _, want := range says {
		if o.Success() || !strings.Contains(o.stderr, want) || strings.Contains(o.stderr, "goroutine") || strings.Contains(o.stderr, "rpc error") {
			u.t.Errorf("%q gave status %d and %q, want it to say %q", args, o.ExitCode(), o.stderr, want)
		}
	}
}

func jsonLines[T any](rows []T) string {
	var lines strings.Builder
	for _, row := range rows {
		fixture.Check(json.NewEncoder(&lines).Encode(row))
	}
	return lines.String()
}

func (u user) detect(texts []string, flags ...string) (all []*response) {
	u.t.Helper()
	var rows []map[string]string
	for _, text := range texts {
		rows = append(rows, map[string]string{"id": "t", "text": text})
	}
	for line := range strings.Lines(u.run(jsonLines(rows), append([]string{"detect", "--json", "--format", "jsonl"}, flags...)...)) {
		all = append(all, parse(line))
	}
	if len(all) != len(texts) {
		u.t.Fatalf("got %d answers for %d texts", len(all), len(texts))
	}
	return all
}

func parse(line string) *response {
	r := &response{}
	fixture.Check(protojson.Unmarshal([]byte(line), r))
	return r
}

// process is a running command.
type process struct {
	*exec.Cmd
	// match is what startUntil's pattern found.
	match []string
	wait  func() error

	mu     sync.Mutex // guards stderr
	stderr []byte
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stderr = append(p.stderr, data...)
	return len(data), nil
}

func (p *process) log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.stderr)
}

// end sends a signal, and returns once the process has exited.
func (p *process) end(signal os.Signal) error {
	fixture.Check(p.Process.Signal(signal))
	return p.wait()
}

// startUntil starts a command, and returns once its standard error has matched pattern.
func (u user) startUntil(pattern string, args ...string) *process {
	u.t.Helper()
	p, exited := &process{Cmd: u.command(args...)}, make(chan struct{})
	p.Stderr = p
	fixture.Check(p.Start())
	p.wait = sync.OnceValue(func() error {
		defer close(exited)
		return p.Wait()
	})
	go func() { _ = p.wait() }()
	u.t.Cleanup(func() { <-exited }) // the test's context has ended it
	eventually(u.t, fmt.Sprintf("%q prints %q", args, pattern), func() bool {
		select {
		case <-exited:
			if !regexp.MustCompile(pattern).MatchString(p.log()) {
				u.t.Fatalf("%q ended with %q", args, p.log())
			}
		default:
		}
		p.match = regexp.MustCompile(pattern).FindStringSubmatch(p.log())
		return p.match != nil
	})
	return p
}

// eventually waits for something that should soon be true.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("waited in vain until", what)
		}
	}
}
