package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

func TestOneBadTextFailsAlone(t *testing.T) {
	dir := t.TempDir()
	fixture.Write(filepath.Join(dir, "a.jsonl"), `{"id": "first", "text": "ab"}`+"\n{\n"+`{"id": "blank", "text": " "}`+"\n")
	binary := fixture.Write(filepath.Join(dir, "b.bin"), "\x00\x01")
	fixture.Write(filepath.Join(dir, "c.txt"), "é!")
	o := withTinyModel(t).try("", "logprobs", "--json", dir)

	var got []string
	for line := range strings.Lines(o.stdout) {
		var answer struct {
			ID, Error string
			TokenIDs  []int `json:"token_ids"`
			Logprobs  []float64
		}
		fixture.Check(json.Unmarshal([]byte(line), &answer))
		got = append(got, fmt.Sprint(filepath.Base(answer.ID), answer.TokenIDs, len(answer.Logprobs), answer.Error != ""))
	}
	want := "first[97 98] 1 false|a.jsonl:2[] 0 true|blank[] 0 true|b.bin[] 0 true|c.txt[195 169 33] 2 false"
	if strings.Join(got, "|") != want || o.ExitCode() != failed || !strings.Contains(o.stderr, "3 of 5 texts failed") {
		t.Errorf("got %q, status %d and %q", got, o.ExitCode(), o.stderr)
	}
	withTinyModel(t).refuses([]string{"logprobs", binary}, binary, "binary data")
}

func TestAnswersComeBeforeTheInputEnds(t *testing.T) {
	command := withTinyModel(t).command("logprobs", "--json", "--format", "jsonl")
	in, out := fixture.Must(command.StdinPipe()), bufio.NewReader(fixture.Must(command.StdoutPipe()))
	fixture.Check(command.Start())
	for i := range 3 {
		fmt.Fprintf(in, `{"id": %d, "text": "a line"}`+"\n", i)
		if line := fixture.Must(out.ReadString('\n')); !strings.HasPrefix(line, fmt.Sprintf(`{"id":"%d"`, i)) {
			t.Errorf("got %s", line)
		}
	}
	fixture.Check(in.Close())
	fixture.Check(command.Wait())
}

func TestMistakesSayWhatToDo(t *testing.T) {
	u := withTinyModel(t)
	u.with("INKTRACE_MODEL=owner/name").refuses([]string{"detect", "--text", "a"}, "inktrace pull", "--model")
	u.refuses([]string{"detect", "--text", ""}, "empty")
	u.refuses([]string{"detect", "--text", "a", "--method", "tarot"}, "fusion, fast, dk")
	u.refuses([]string{"detect", "--text", "a", "--fpr", "1"}, "fpr must be")
	u.refuses([]string{"detect", "--text", "a", "--backend", "abacus"}, "native")
	if o := u.try("", "detect", "--colour"); o.ExitCode() != misused {
		t.Errorf("an unknown flag gave status %d", o.ExitCode())
	}
}
