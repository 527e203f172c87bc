package formats

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
)

// read gives a file's texts, or errors after a "!", joined by "|".
func read(t testing.TB, o Options, name, content string) string {
	var all []string
	o.Read(t.Context(), name, strings.NewReader(content), func(r Record) bool {
		if r.Err != nil {
			r.Text = "!" + wire.Message(r.Err)
		}
		all = append(all, r.Text)
		return true
	})
	return strings.Join(all, "|")
}

func zipped(name string, content io.Reader) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	fixture.Must(io.Copy(fixture.Must(archive.Create(name)), content))
	fixture.Check(archive.Close())
	return out.String()
}

func word(body string) string {
	return zipped("word/document.xml", strings.NewReader(`<w:document xmlns:w="w"><w:body>`+body+`</w:body></w:document>`))
}

func TestMarkupIsNotScored(t *testing.T) {
	const want = "Owls\n\nThey hunt by night, and well-fed ones sleep.\n\nMice & voles know it."
	long := strings.Repeat("The barn stood empty for years, and the owls took it over. ", 12)
	for name, content := range map[string]string{
		"a.md": "---\r\ntitle: x\r\n---\r\n# Owls\r\n\r\nThey *hunt* by [night](http://x.test/),\r\nand well-fed <b>ones</b> sleep.<!-- no -->\r\n\r\n" +
			"```go\r\nfunc main() {}\r\n```\r\n\r\n![a picture](x.png)\r\n\r\n- Mice &amp; voles ~~do not~~ know it.",
		"a.docx": word(`<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Ow</w:t></w:r><w:r><w:t>ls</w:t></w:r></w:p>` +
			`<w:p><w:r><w:t>They hunt by </w:t></w:r><w:del><w:r><w:delText>day</w:delText></w:r></w:del><w:ins><w:r><w:t>night</w:t></w:r></w:ins>` +
			`<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:instrText>PAGE</w:instrText><w:t>, and well</w:t><w:noBreakHyphen/><w:t>fed ones sleep.</w:t></w:r></w:p>` +
			`<w:tbl><w:tr><w:tc><w:p><w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>Mice &amp; voles know it.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>`),
		"a.html": `<title>A site</title><nav><a href="/">Home</a> <a href="/b">About us</a></nav><main><article><h2>Owls</h2><p>They <em>hunt</em> by night,` + "\n" +
			`and well-fed ones sleep.<script>track()</script><p>Mice &amp; voles know it.<p>` + long + `</article></main><aside>Buy seeds</aside><footer>All rights reserved.</footer>`,
	} {
		if got := strings.TrimSuffix(read(t, Options{}, name, content), "\n\n"+strings.TrimSpace(long)); got != want {
			t.Errorf("%s gave %q", name, got)
		}
	}
	for _, page := range []string{"<meta charset=windows-1252><p>Caf\xe9 \x93noir\x94", "<!--" + strings.Repeat(" ", 2000) + "--><p>Café “noir”", "\ufeff<p>Café “noir”"} {
		if got := read(t, Options{}, "a.htm", page); got != "Café “noir”" {
			t.Errorf("got %q", got)
		}
	}
	if got := read(t, Options{KeepMarkup: true}, "a.md", "# Owls"); got != "# Owls" {
		t.Errorf("got %q", got)
	}
}

func TestOtherColumns(t *testing.T) {
	o := Options{TextField: "Essay", IDField: "pupil"}
	for name, content := range map[string]string{"a.csv": "Class 4\nPupil;ESSAY\nJo; Owls\n", "a.jsonl": `{"pupil": "Jo", "essay": "Owls"}`} {
		if got := read(t, o, name, content); got != "Owls" {
			t.Errorf("%s gave %q", name, got)
		}
		for flag, wrong := range map[string]Options{"--text-field": {}, "--id-field": {TextField: "essay", IDField: "name"}} {
			if got := read(t, wrong, name, content); !strings.Contains(got, `"pupil"`) || !strings.Contains(got, `"essay"`) || !strings.Contains(got, flag) {
				t.Errorf("%s gave %q", name, got)
			}
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestBadDocumentsNameTheirCause(t *testing.T) {
	good := word("<w:p><w:r><w:t>Owls</w:t></w:r></w:p>")
	for i, test := range []struct{ extension, content, says string }{
		{".docx", good[:len(good)/2], "damaged"}, {".docx", word("<w:p>"), "damaged"}, {".docx", compoundFile + "....", "encrypted"},
		{".docx", zipped("other", strings.NewReader("")), "not a DOCX"}, {".docx", word("<w:p><w:drawing/></w:p>"), "OCR"},
		{".docx", zipped("word/document.xml", io.LimitReader(endless(' '), MaxDocumentBytes+1)), "128 MiB"},
		{".docx", word(strings.Repeat("<w:p>", 600)), "nested"},
		{".docx", word(strings.Repeat("<w:t>"+strings.Repeat("a", 1<<20)+"</w:t>", 5)), "4 MiB"},
		{".pdf", "", "no texts"}, {".docx", "", "no texts"}, {".html", "", "no texts"}, {".csv", "\n", "no texts"},
		{".pdf", "%PDF-1.4\n1 0 obj", "damaged"}, {".pdf", good, "not a PDF"},
		{".html", "<script>write()</script>", "no article"}, {".html", strings.Repeat("<div>", 100_000) + "Owls", "HTML"},
		{".md", "caf\xe9", "UTF-8"}, {".rtf", `{\rtf1 Owls}`, "save it as"},
	} {
		if got := read(t, Options{}, fmt.Sprint(i, test.extension), test.content); !strings.HasPrefix(got, "!") || !strings.Contains(got, test.says) {
			t.Errorf("file %d gave %.200q, want %q", i, got, test.says)
		}
	}
	if got := read(t, Options{MaxBytes: 1 << 20}, "a.jsonl", strings.Repeat("\n", 2<<20)); !strings.Contains(got, "1 MiB") {
		t.Errorf("got %q", got)
	}
}

func TestAHyphenThatBelongsToItsWordStays(t *testing.T) {
	lines := func(texts ...string) (page []line) {
		for i, text := range texts {
			text, hyphen := strings.CutSuffix(text, "-")
			page = append(page, line{text, float64(700 - 12*i), hyphen})
		}
		return page
	}
	for want, page := range map[string][]line{
		"a well-known owl and a far-off barn":                      lines("a well-", "known owl and a far-", "off barn"),
		"barnyard owls in a barnyard, well-fed and well-fed again": lines("barnyard owls in a barn-", "yard, well-fed and well-", "fed a-", "gain"),
	} {
		if got := fixture.Must(layOut([][]line{page})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
