package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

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
	t   *testing.T
	env []string
}

// withRealModel is a user who has the default model.
func withRealModel(t *testing.T) user {
	u := user{t: t}
	fixture.SkipWithoutModel(t, u.try("", "logprobs", "--text", "a").stderr)
	return u
}

// withTinyModel is a user with caches of their own, whose model has random weights.
func withTinyModel(t *testing.T) user {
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

// startUntil starts a command, and returns once its standard error has matched pattern.
func (u user) startUntil(pattern string, args ...string) (*exec.Cmd, []string) {
	u.t.Helper()
	command := u.command(args...)
	lines := bufio.NewScanner(fixture.Must(command.StderrPipe()))
	fixture.Check(command.Start())
	u.t.Cleanup(func() { _ = command.Wait() }) // the test's context has ended it
	var seen string
	for lines.Scan() {
		seen += lines.Text() + "\n"
		if match := regexp.MustCompile(pattern).FindStringSubmatch(seen); match != nil {
			return command, match
		}
	}
	u.t.Fatalf("%q ended with %q", args, seen)
	return nil, nil
}
