package document

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
)

func TestPassagesCoverBothTexts(t *testing.T) {
	pieces := []string{"Word", " word", ". ", "?\n\n", "\n.\n", "“", "…", "‼", "\u200b", "**", "汉字。", strings.Repeat("汉", 150), strings.Repeat("long ", 90)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		raw := "A"
		for range random.IntN(20) {
			raw += pieces[random.IntN(len(pieces))]
		}
		d, end, rawEnd := fixture.Must(New(raw)), 0, 0
		for _, p := range d.Passages {
			if p.Start != end || p.RawStart != rawEnd || p.End <= p.Start || p.End-p.Start > maxPassage+8 ||
				!utf8.ValidString(d.text(p)) || !utf8.ValidString(raw[p.RawStart:p.RawEnd]) {
				t.Fatalf("%q has the passage %+v", raw, p)
			}
			end, rawEnd = p.End, p.RawEnd
		}
		if end != len(d.Clean) || rawEnd != len(raw) {
			t.Fatalf("the passages of %q end early", raw)
		}
	}
}

func TestSentencesKeepTheirPlaceInTheCallersText(t *testing.T) {
	d := fixture.Must(New("  “Stop,”\r\nshe said.\r\n\r\nWhy\u200b not?  Fine."))
	var got []string
	for _, p := range d.Passages {
		got = append(got, d.Raw[p.RawStart:p.RawEnd])
	}
	if want := "  “Stop,”\r\nshe said.\r\n\r\n|Why\u200b not?  |Fine."; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestWhatCountsAsProse(t *testing.T) {
	var numbers, table strings.Builder
	for i := range 60 {
		fmt.Fprintf(&numbers, "%d.%d, ", i*7919%1000, i)
		fmt.Fprintf(&table, "| widget %c | warehouse %c | %d |\n", 'a'+i%26, 'z'-i%23, i*31)
	}
	essay := fixture.Example("llm-essay.txt")
	for name, test := range map[string]struct {
		text  string
		prose bool
	}{
		"an essay":         {essay, true},
		"an old book":      {fixture.Opticks(100_000, 50_000), true},
		"numbers":          {numbers.String(), false},
		"a table":          {table.String(), false},
		"Go":               {fixture.GoText("compress/flate/deflatefast.go")[2500:], false},
		"Python":           {"def mean(values):\n    total = sum(values)\n    if not values:\n        return None\n    return total / len(values)\n", false},
		"one word":         {strings.Repeat("the ", 500), false},
		"one essay, often": {strings.Repeat(essay, 5), false},
	} {
		if got := fixture.Must(New(test.text)).IsProse(); got != test.prose {
			t.Errorf("%s: prose is %v", name, got)
		}
	}
}

func TestLanguage(t *testing.T) {
	for text, want := range map[string]string{
		fixture.Example("llm-review.txt"):                                              "en",
		"我们用 machine learning framework 训练模型，效果比以前好得多。":                                "zh",
		"Nous avons marché toute la journée, puis nous sommes rentrés avant la pluie.": "fr",
		"12 34": "und",
	} {
		if got := fixture.Must(New(text)).Language; got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
	d := fixture.Must(New(fixture.Example("llm-review.txt") + "Это предложение написано по-русски."))
	if d.Language != "en" || d.Passages[len(d.Passages)-1].Prose {
		t.Error("a Russian sentence would be judged by the English calibration")
	}
}

func TestNothingButMarkupIsEmpty(t *testing.T) {
	if _, err := New("\u200b ***"); wire.ReasonOf(err) != wire.EmptyText {
		t.Errorf("got %v", err)
	}
}

func TestAnExcerptStandsAlone(t *testing.T) {
	excerpt := fixture.Must(New("One. Two words. Three. Four.")).Excerpt(1, 3)
	if excerpt.Clean != "Two words. Three." || excerpt.text(excerpt.Passages[0]) != "Two words." || excerpt.text(excerpt.Passages[1]) != " Three." {
		t.Errorf("got %+v", excerpt)
	}
}
