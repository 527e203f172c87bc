package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

func TestShardsResumeAfterAKillWithNoLineLostOrDoubled(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	var rows []map[string]string
	for i := range 900 {
		rows = append(rows, map[string]string{"id": fmt.Sprint(i), "text": newton(i)})
	}
	rows[4]["text"] = ""
	dir := t.TempDir()
	fixture.Write(filepath.Join(dir, "a.txt"), newton(1))
	fixture.Write(filepath.Join(dir, "c.txt"), newton(2))
	fixture.Write(filepath.Join(dir, "b.jsonl"), jsonLines(rows))
	whole := slices.Collect(strings.Lines(u.try("", "detect", "--json", dir).stdout))

	for index := range 2 {
		// The output lies among the input, which must not be read back.
		path := filepath.Join(dir, "out.jsonl")
		args := []string{"detect", dir, "--shard", fmt.Sprint(index, "/2"), "--output", path, "--threads", "1"}
		kill := func(lines int, flags ...string) string {
			p := u.startUntil("", append(args, flags...)...)
			eventually(t, "it has written some", func() bool {
				content, _ := os.ReadFile(path)
				return strings.Count(string(content), "\n") >= lines
			})
			u.refuses(args, "another run")
			_ = p.end(os.Kill)
			return fixture.Read(path)
		}
		var want string
		for i := index; i < len(whole); i += 2 {
			want += whole[i]
		}
		if index == 0 {
			kill(5, "--fpr", "0.05") // none of these may be kept
		} else {
			// A line that is kept shows once it has been altered, and one that was cut off is made again.
			written := strings.Replace(kill(5), `"tokens":`, `"tokens": `, 1)
			fixture.Write(path, written[:len(written)-9])
			want = strings.Replace(want, `"tokens":`, `"tokens": `, 1)
		}
		o := u.try("", args...)
		if fixture.Read(path) != want || o.ExitCode() != index || len(fixture.Must(os.ReadDir(dir))) != 4 {
			t.Errorf("shard %d has %d lines, status %d and %q", index, strings.Count(fixture.Read(path), "\n"), o.ExitCode(), o.stderr)
		}
		fixture.Check(os.Remove(path))
	}
	u.refuses([]string{"detect", dir, "--shard", "2/2"}, "0 to N-1")
	u.refuses([]string{"detect", filepath.Join(dir, "b.jsonl"), "--output", filepath.Join(dir, "b.jsonl")}, "overwrite")
}

func TestOutputKeepsUsersTextAsText(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	ids := []string{"=1+1", " -2", "a;@b", "\t+c", "<script>"}
	var rows []map[string]string
	for i, id := range ids {
		rows = append(rows, map[string]string{"id": id, "text": jargon(5000+i) + strings.Repeat("<script>x</script>", i/4)})
	}
	rows = append(rows, map[string]string{"id": "=empty", "text": ""})
	dir := t.TempDir()
	for name, test := range map[string]struct {
		flags []string
		want  int
	}{"a.CSV": {nil, failed}, "a.html": {[]string{"--allow-failures", "--fail-if-flagged"}, anyFlagged}, "a.jsonl": {[]string{"--allow-failures"}, 0}} {
		if o := u.try(jsonLines(rows), append([]string{"detect", "--format", "jsonl", "--output", filepath.Join(dir, name)}, test.flags...)...); o.ExitCode() != test.want {
			t.Errorf("%s gave status %d and %q", name, o.ExitCode(), o.stderr)
		}
	}
	u.run(newton(1), "detect", "--fail-if-flagged")

	var got []string
	for _, row := range fixture.Must(csv.NewReader(strings.NewReader(fixture.Read(filepath.Join(dir, "a.CSV")))).ReadAll()) {
		got = append(got, row[0])
	}
	if want := []string{"\ufeffid", "'=1+1", "' -2", "a;'@b", "'\t+c", "<script>", "'=empty"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	page := fixture.Read(filepath.Join(dir, "a.html"))
	if strings.Contains(page, "<script>") || strings.Count(page, "<details") != len(rows) || !strings.Contains(page, "&lt;script&gt;x") || len(fixture.Must(os.ReadDir(dir))) != 3 {
		t.Errorf("got %s", page)
	}
}
