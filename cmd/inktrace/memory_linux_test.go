package main

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

// measure gives a command one row count times, and returns its last answer and its peak memory.
func (u user) measure(name string, row map[string]string, count int) (answer string, megabytes int) {
	command := u.command(name, "--json", "--format", "jsonl")
	in, out := fixture.Must(command.StdinPipe()), bufio.NewReader(fixture.Must(command.StdoutPipe()))
	fixture.Check(command.Start())
	go func() {
		for range count {
			fmt.Fprint(in, jsonLines([]map[string]string{row}))
		}
	}()
	for range count {
		answer = fixture.Must(out.ReadString('\n'))
	}
	// The figure that Wait gives would count this process's memory too.
	_, peak, _ := strings.Cut(fixture.Read(fmt.Sprintf("/proc/%d/status", command.Process.Pid)), "VmHWM:")
	var kibibytes int
	fixture.Must(fmt.Sscan(peak, &kibibytes))
	fixture.Check(in.Close())
	fixture.Check(command.Wait())
	return answer, kibibytes * 1024 / 1e6
}

func TestALongTextNeedsLittleMemory(t *testing.T) {
	answer, peak := withRealModel(t).measure("detect", map[string]string{"text": fixture.Opticks(100_000, 130_000)}, 1)
	r := parse(answer)
	t.Logf("%d MB for %d tokens, which score %.2f", peak, r.Tokens, r.Score)
	if peak >= 500 || r.TokensRead < 30_000 || flagged(r) {
		t.Errorf("got %v from %d tokens, in %d MB", r.Verdict, r.TokensRead, peak)
	}
}

func TestManyLinesNeedNoMoreMemoryThanFew(t *testing.T) {
	u, row := withTinyModel(t), map[string]string{"text": "ab", "id": strings.Repeat("x", 4000)}
	u.run("a", "logprobs") // packs the model
	_, few := u.measure("logprobs", row, 1000)
	if _, many := u.measure("logprobs", row, 20_000); many > few+20 {
		t.Errorf("1,000 lines took %d MB, and 20,000 took %d MB", few, many)
	}
}
