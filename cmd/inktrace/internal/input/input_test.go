package input

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
)

// read describes each record of a file as id=text, or place!error.
func read(t *testing.T, name, content string) (got []string) {
	t.Chdir(t.TempDir())
	for r := range (Source{Paths: []string{fixture.Write(name, content)}}).Read(t.Context()) {
		if r.Err != nil {
			got = append(got, r.Place+"!"+wire.Message(r.Err))
		} else {
			got = append(got, r.ID+"="+r.Text)
		}
	}
	return got
}

func zip(content string) string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	fmt.Fprint(w, content)
	fixture.Check(w.Close())
	return zipped.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const (
		lines = `{"id": "a", "text": "One, \"two\"\nthree é"}` + "\n" + `{"id": 12345678901234567890, "text": "Four"}` + "\n"
		table = "id,text\na,\"One, \"\"two\"\"\nthree é\"\n12345678901234567890,Four\n"
	)
	want := []string{"a=One, \"two\"\nthree é", "12345678901234567890=Four"}
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	files := map[string]string{
		"semicolons.csv": "sep=;\n" + strings.NewReplacer("id,", "id;", "a,", "a;", "0,", "0;").Replace(table),
		"tabs.tsv":       strings.NewReplacer("id,", "id\t", "a,", "a\t", "0,", "0\t").Replace(table),
		"title.csv":      "Essays, autumn term\n,\n" + table + ",\n",
		"spaced.csv":     strings.NewReplacer("id,", " id , ", "a,", "a , ").Replace(table),
	}
	for extension, clean := range map[string]string{".jsonl": lines, ".csv": table} {
		for name, content := range map[string]string{
			"clean": clean, "bom": "\ufeff" + clean, "utf16": fixture.Must(utf16.String(clean)),
			"crlf": strings.ReplaceAll(clean, "\n", "\r\n"), "cr": strings.ReplaceAll(clean, "\n", "\r"),
			"blank": "\n" + clean + "\n \n", "unended": strings.TrimSpace(clean),
			"capitals": strings.NewReplacer("id", "ID", "text", "Text").Replace(clean),
		} {
			files[name+extension] = content
		}
		files["ZIPPED"+strings.ToUpper(extension)+".GZ"] = zip(clean)
	}
	for name, content := range files {
		if got := read(t, name, content); !slices.Equal(got, want) {
			t.Errorf("%s gave %q", name, got)
		}
	}
}

func TestABadRowFailsAlone(t *testing.T) {
	long := `{"text": "` + strings.Repeat("a", wire.MaxMessageBytes) + `"}`
	for _, test := range []struct{ file, row, says string }{
		{"f.jsonl", `{"text": "cut`, "not one JSON object"},
		{"f.jsonl", `{"text": "a"} {"text": "b"}`, "not one JSON object"},
		{"f.jsonl", `["text"]`, "not one JSON object"},
		{"f.jsonl", `{"body": "a"}`, `no "text"`},
		{"f.jsonl", `{"text": 5}`, `no "text"`},
		{"f.jsonl", `{"text": "a", "Text": "b"}`, "two fields"},
		{"f.jsonl", `{"text": " "}`, "empty"},
		{"f.jsonl", "{\"text\": \"caf\xe9\"}", "UTF-8"},
		{"f.jsonl", long, "longer than"},
		{"f.csv", "one, two", "2 cells"},
		{"f.csv", `say "no"`, "not valid CSV"},
		{"f.csv", "caf\xe9", "UTF-8"},
	} {
		content := `{"text": "first"}` + "\n\n" + test.row + "\n" + `{"text": "last"}`
		if test.file == "f.csv" {
			content = "text\nfirst\n" + test.row + "\nlast"
		}
		got := read(t, test.file, content)
		if len(got) != 3 || !strings.HasSuffix(got[0], "=first") || got[2] != test.file+":4=last" ||
			!strings.HasPrefix(got[1], test.file+":3!") || !strings.Contains(got[1], test.says) {
			t.Errorf("%.40q gave %.200q", test.row, got)
		}
	}
}

func TestABadFileNamesItsCause(t *testing.T) {
	zipped := zip(`{"text": "a"}` + "\n")
	for name, test := range map[string]struct{ content, says string }{
		"latin1.txt":   {"caf\xe9", "UTF-8"},
		"picture.png":  {"\x89PNG\x00\x00", "binary"},
		"empty.txt":    {"", "empty"},
		"empty.jsonl":  {"\n", "no texts"},
		"header.csv":   {"id,body\n1,a", `no "text", only ["id" "body"]; name one with --text-field`},
		"twice.csv":    {"text,Text\na,b", "two columns"},
		"cut.jsonl.gz": {zipped[:len(zipped)-4], "unexpected EOF"},
		"huge.txt":     {strings.Repeat("é", wire.MaxTextBytes), "4 MiB"},
	} {
		got := read(t, name, test.content)
		if last := got[len(got)-1]; !strings.HasPrefix(last, name+"!") || !strings.Contains(last, test.says) {
			t.Errorf("%s gave %.200q", name, got)
		}
	}
}

func TestFoldersAreReadInOrderWithoutHiddenFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"d/b.txt", "d/a/z.md", "d/.hidden", "d/.git/config"} {
		fixture.Write(path, "text")
	}
	var got []string
	for r := range (Source{Paths: []string{"d", "missing"}}).Read(t.Context()) {
		got = append(got, fmt.Sprint(filepath.ToSlash(r.ID), " ", r.Err == nil))
	}
	if !slices.Equal(got, []string{"d/a/z.md true", "d/b.txt true", "missing false"}) {
		t.Errorf("got %q", got)
	}
}
