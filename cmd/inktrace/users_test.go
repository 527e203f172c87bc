package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

// These tests use a real server as people and their programs do.

func withKey(t *testing.T) server {
	return withRealModel(t).serve("all", "--api-keys-file", fixture.Write(filepath.Join(t.TempDir(), "keys"), apiKey))
}

// mixedText is Newton's, and then an LLM's.
func mixedText() string {
	human := strings.Join(strings.Fields(fixture.Opticks(30_000, 900)), " ")
	human = human[strings.Index(human, ". ")+2 : strings.LastIndex(human, ". ")+1]
	return human + "\n\n" + strings.Join(strings.Split(fixture.Example("llm-essay.txt"), "\n\n")[:2], " ")
}

// Set INKTRACE_TEST_SCREENSHOTS to a folder to keep them.
func TestThePage(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if _, missing := os.Stat(fixture.Root("tools/node_modules/playwright-core")); cmp.Or(err, missing) != nil {
		t.Skip("needs Chromium, and the packages of tools/package.json")
	}
	s, dir := withKey(t), cmp.Or(os.Getenv("INKTRACE_TEST_SCREENSHOTS"), t.TempDir())
	for name, text := range map[string]string{"mixed": mixedText(), "human": fixture.Opticks(60_000, 700), "llm": fixture.Example("llm-review.txt")} {
		fixture.Write(filepath.Join(dir, name+".txt"), text)
	}
	tool(t, fixture.Root("tools"), nil, "node", "page-test.mjs", browser, "http://"+s.http+"/", apiKey, dir)
	if got := s.send("GET", "http://"+s.http+"/openapi.swagger.json", ""); !strings.Contains(got.body, `"/v1/detect/file"`) {
		t.Errorf("got %d and %.200s", got.StatusCode, got.body)
	}
}

func TestEachClientsExample(t *testing.T) {
	installed := fixture.Need(t, "INKTRACE_TEST_CLIENTS", "the clients that .ci/clients installs")
	s, text := withKey(t), "Zoë's café 👩‍💻. "+mixedText()+" Voilà 🎉"
	want := ""
	for _, span := range withRealModel(t).detect([]string{text})[0].Spans {
		want += fmt.Sprintln(span.Verdict, span.Text)
	}
	if strings.Count(want, "VERDICT_") < 2 {
		t.Fatal("one span would hide wrong offsets:", want)
	}
	for _, language := range []string{"go", "python", "typescript", "java"} {
		example := filepath.Join(installed, language, "example")
		if got := tool(t, "", []string{"INKTRACE_API_KEY=" + apiKey, "LC_ALL=C.UTF-8"}, example, s.grpc, text); got != want {
			t.Errorf("%s printed %q, want %q", language, got, want)
		}
		if out, err := exec.CommandContext(t.Context(), example, s.grpc, text).CombinedOutput(); err == nil || !strings.Contains(string(out), "ERROR_REASON_UNAUTHENTICATED") {
			t.Errorf("without a key, %s printed %q", language, out)
		}
	}
}

func TestTheReadmesCommands(t *testing.T) {
	u, readme := withRealModel(t), fixture.Read(fixture.Root("README.md"))
	t.Chdir(fixture.Root())
	var s server
	ran := 0
	for _, line := range regexp.MustCompile(`(?m)^(go run \./cmd/inktrace|curl) (.*)`).FindAllStringSubmatch(readme, -1) {
		switch ran++; {
		case line[1] == "curl":
			parse(tool(t, "", nil, "sh", "-c", strings.Replace(line[0], "127.0.0.1:8080", s.http, 1)+" --silent --fail --noproxy '*'"))
		case line[2] == "serve":
			s = u.serve("all")
		default:
			// The numbers differ a little between processors.
			shape := regexp.MustCompile(`\d[\d.]*`)
			first := strings.Join(strings.SplitAfter(u.run("", strings.Fields(line[2])...), "\n")[:3], "")
			if !strings.Contains(shape.ReplaceAllString(readme, "0"), shape.ReplaceAllString(filepath.ToSlash(first), "0")) {
				t.Errorf("%s prints %q, which the README does not show", line[0], first)
			}
		}
	}
	if ran < 3 {
		t.Errorf("only %d commands were found", ran)
	}
}

func TestTheDocumentedFlagsAreTheRealOnes(t *testing.T) {
	manual, known := fixture.Read(fixture.Root("docs", "command-line.md")), map[string]bool{"help": true, "version": true}
	for _, command := range newParser().Model.Children {
		for _, flag := range command.Flags {
			known[flag.Name] = true
			variable := "INKTRACE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
			row := regexp.MustCompile("(?m)^\\|[^|]*`--" + flag.Name + "[ `].*").FindString(manual)
			if len(flag.Envs) != 1 || flag.Envs[0] != variable || row == "" || !strings.Contains(row, strings.TrimSuffix(flag.Default, "0s")) {
				t.Errorf("--%s of %s has the variables %q, or is not in the manual with its default %q", flag.Name, command.Name, flag.Envs, flag.Default)
			}
		}
	}
	for _, page := range append(fixture.Must(filepath.Glob(fixture.Root("docs", "*.md"))), fixture.Root("README.md")) {
		content := fixture.Read(page)
		// A flag of inktrace's stands alone in backticks, or on a line that runs it.
		for _, use := range regexp.MustCompile("(?m)`--[^`]*`|(?:^|`)inktrace [^`\n]*").FindAllString(content, -1) {
			for _, flag := range regexp.MustCompile(`--([a-z][a-z-]*[a-z])(\*|-\*)?`).FindAllStringSubmatch(use, -1) {
				if !known[flag[1]] && flag[2] == "" {
					t.Errorf("%s names --%s, which there is not", filepath.Base(page), flag[1])
				}
			}
		}
		for _, name := range regexp.MustCompile("`((?:Test|Benchmark)[A-Z]\\w+)`").FindAllStringSubmatch(content, -1) {
			if exec.CommandContext(t.Context(), "git", "-C", fixture.Root(), "grep", "--quiet", "--untracked", "func "+name[1]+"(").Run() != nil && isClone() {
				t.Errorf("%s names %s, which there is not", filepath.Base(page), name[1])
			}
		}
	}
}

func isClone() bool { return exec.Command("git", "-C", fixture.Root(), "rev-parse").Run() == nil }

func TestVersionAndCompletion(t *testing.T) {
	u := withTinyModel(t)
	if got := u.run("", "--version"); !strings.HasPrefix(got, "inktrace ") || !strings.Contains(got, "native") {
		t.Errorf("got %q", got)
	}
	if got := u.with("SHELL=/bin/bash").run("", "completion"); !strings.Contains(got, "complete -C") {
		t.Errorf("got %q", got)
	}
	if got := u.with("COMP_LINE=inktrace detect --rewriter-ur").run(""); got != "--rewriter-url\n" {
		t.Errorf("got %q", got)
	}
}
