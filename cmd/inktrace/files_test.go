package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/png"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/formats"
)

// tool runs another program, or skips the test if it is not installed.
func tool(t testing.TB, dir string, env []string, name string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skip("needs", name)
	}
	command := exec.CommandContext(t.Context(), name, args...)
	var stderr strings.Builder
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(command.Environ(), env...)
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", name, args, err, out, &stderr)
	}
	return string(out)
}

// office has LibreOffice save a text in each of the given forms, on small pages with a header, a number and hyphenation.
func office(t testing.TB, dir, name, text string, forms ...string) {
	var body string
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		body += `<text:p text:style-name="Body">` + html.EscapeString(paragraph) + `</text:p>`
	}
	const space = `xmlns:%[1]s="urn:oasis:names:tc:opendocument:xmlns:%[1]s:1.0" `
	source := fixture.Write(filepath.Join(t.TempDir(), name+".fodt"), `<?xml version="1.0" encoding="UTF-8"?><office:document `+
		fmt.Sprintf(space, "office")+fmt.Sprintf(space, "style")+fmt.Sprintf(space, "text")+
		`xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Body" style:family="paragraph"><style:paragraph-properties fo:text-align="justify" fo:margin-bottom="3mm"/>
<style:text-properties fo:language="en" fo:country="US" fo:hyphenate="true"/></style:style></office:styles>
<office:automatic-styles><style:page-layout style:name="Small"><style:page-layout-properties fo:page-width="148mm" fo:page-height="105mm" fo:margin="12mm"/></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Small">
<style:header><text:p>Autumn term essays, by a pupil</text:p></style:header>
<style:footer><text:p>Page <text:page-number/></text:p></style:footer></style:master-page></office:master-styles>
<office:body><office:text>`+body+`</office:text></office:body></office:document>`)
	for _, form := range forms {
		convert(t, dir, source, form)
	}
}

func convert(t testing.TB, dir, source, form string) {
	profile := filepath.Join(filepath.Dir(dir), "office") // so that it does not join one that the user has open
	tool(t, dir, nil, "soffice", "-env:UserInstallation=file://"+profile, "--headless", "--convert-to", form, source)
}

func TestTheSameEssayInEveryFormat(t *testing.T) {
	u, dir := withRealModel(t), t.TempDir()
	essay := fixture.Example("llm-essay.txt") + "\n" + fixture.Example("llm-story.txt")
	office(t, dir, "essay", essay, "pdf", "docx", "html", "txt:Text (encoded):UTF16")
	office(t, dir, "locked", "A secret.", `pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"x"}}`)
	var picture bytes.Buffer
	fixture.Check(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 300, 400))))
	scan := fixture.Write(filepath.Join(t.TempDir(), "scan.html"), `<img src="data:image/png;base64,`+base64.StdEncoding.EncodeToString(picture.Bytes())+`">`)
	convert(t, dir, scan, "pdf")
	pdf := fixture.Read(filepath.Join(dir, "essay.pdf"))
	fixture.Write(filepath.Join(dir, "cut.pdf"), pdf[:len(pdf)/3])
	fixture.Write(filepath.Join(dir, "essay.md"), strings.Replace(essay, " the ", " [**the**](http://x.test/) ", 3))
	fixture.Write(filepath.Join(dir, "essay.csv"), "Text;Mark\r\n\""+strings.ReplaceAll(essay, `"`, `""`)+"\";7\r\n;\r\n")

	want := u.detect([]string{essay})[0]
	problems, same := map[string]string{"locked.pdf": "encrypted", "scan.pdf": "OCR", "cut.pdf": "damaged"}, 0
	for line := range strings.Lines(u.try("", "detect", "--json", dir).stdout) {
		name, _, _ := strings.Cut(strings.TrimPrefix(line, `{"id":"`+dir+"/"), `"`)
		if says, bad := problems[name]; bad {
			if delete(problems, name); !strings.Contains(line, says) {
				t.Errorf("got %s", line)
			}
		} else if got := parse(line); got.Score == want.Score && got.Verdict == want.Verdict && got.Tampering == nil {
			same++
		} else {
			t.Errorf("%s scores %v, not %v: %v", name, got.Score, want.Score, got)
		}
	}
	if same != 6 || len(problems) > 0 {
		t.Errorf("%d forms agree, and %v got no line", same, problems)
	}
}

// BenchmarkReading reports what reading a long document costs, as a share of scoring it.
func BenchmarkReading(b *testing.B) {
	u, dir := withRealModel(b), b.TempDir()
	text := strings.Join(strings.Fields(fixture.Opticks(30_000, 45_000)), " ") // 20 pages of A4, and more of these
	office(b, dir, "book", text, "pdf", "docx")
	for _, name := range []string{"book.pdf", "book.docx"} {
		b.Run(name, func(b *testing.B) {
			path := filepath.Join(dir, name)
			var extracted string
			formats.Options{}.Read(b.Context(), name, strings.NewReader(fixture.Read(path)), func(r formats.Record) bool {
				extracted = r.Text
				return r.Err == nil
			})
			// Reading is the difference between two new processes that score next to nothing.
			var reading, scoring float64
			for b.Loop() {
				reading += seconds(func() { u.run("", "detect", path, "--method", "entropy") }) - seconds(func() { u.run(extracted, "detect", "--method", "entropy") })
				scoring += seconds(func() { u.run(extracted, "detect") })
			}
			b.ReportMetric(reading/float64(b.N), "s-reading")
			b.ReportMetric(reading/scoring, "x-scoring")
		})
	}
}
