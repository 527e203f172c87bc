package normalize

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/inktrace/inktrace/internal/fixture"
)

func TestClean(t *testing.T) {
	for raw, want := range map[string]string{
		"\ufeff  one\r\n\r\ntwo\tthree\u00a0four \n":           "one two three four",
		"“It’s «fine»,” she said… ``Yes.''":                    `"It's "fine"," she said... "Yes."`,
		"a—b, a -- b, a – b, 1–2":                              "a - b, a - b, a - b, 1-2",
		"# Title\n\n**Bold** and _soft_ `code`, 2*3, a_b\n---": "Title Bold and soft code, 2*3, a_b",
		"Steps:\n- one.\n- two.\n• three":                      "Steps: one. two. three",
		`I do n't know , it 's ( maybe ) " fine " .`:           `I don't know, it's (maybe) "fine".`,
		"well-\nknown":          "well-known",
		`one\n\ntwo<br />three`: "one two three",
		"Sure! Here is the essay:\n\nTitle: Cats\n\nCats nap.": "Cats Cats nap.",
		"Here is my cat. Its name: Tom":                        "Here is my cat. Its name: Tom",
		"你好，\n世界。 再 见":                                         "你好,世界。再见",
		"𝐛𝐨𝐥𝐝 ｗｉｄｅ ﬁne":                                        "bold wide fine",
	} {
		if got := New(raw).Clean; got != want {
			t.Errorf("%q gave %q, want %q", raw, got, want)
		}
	}
}

func TestLayoutAndTypographyChangeNothing(t *testing.T) {
	for _, text := range []string{fixture.Example("llm-story.txt"), `A naïve café - "déjà vu" - isn't 1. a list. - Or is it?`} {
		want := New(text)
		for name, variant := range map[string]string{
			"wrapped": strings.ReplaceAll(text, " ", "\n"),
			"CRLF":    strings.ReplaceAll(text, "\n", "\r\n"),
			"curly":   strings.NewReplacer(` "`, " “", `"`, "”", "'", "’").Replace(text),
			"NFD":     norm.NFD.String(text),
		} {
			if got := New(variant); got.Clean != want.Clean || got.Tampering != (Tampering{}) {
				t.Errorf("%s gave %q and %+v", name, got.Clean, got.Tampering)
			}
		}
	}
}

func TestTamperingIsUndoneAndCounted(t *testing.T) {
	const text = "I say a cop expects some help, as I do"
	for _, test := range []struct {
		changes []string
		want    Tampering
	}{
		{[]string{"a", "а", "o", "о", "c", "с", "p", "р", "e", "е", "x", "х", "y", "у", "s", "ѕ", "I", "І"}, Tampering{Lookalikes: 23}},
		{[]string{"o", "ο", "a", "ɑ"}, Tampering{Lookalikes: 6}},
		{[]string{"h", "𝚑"}, Tampering{Lookalikes: 1}},
		{[]string{"o", "o\u200b\u200d", "y", "\u00ady", "x", "x\U000e0041\ufe0f"}, Tampering{Invisible: 9}},
		{[]string{" ", "  "}, Tampering{OddSpaces: 9}},
		{[]string{" a", "\u2009a", " c", "\u3164c", " d", " \u200b d"}, Tampering{OddSpaces: 4, Invisible: 1}},
	} {
		if got := New(strings.NewReplacer(test.changes...).Replace(text)); got.Clean != text || got.Tampering != test.want {
			t.Errorf("%q gave %q and %+v, want %+v", test.changes, got.Clean, got.Tampering, test.want)
		}
	}
}

func TestHonestTextsStayAsTheyAre(t *testing.T) {
	for _, text := range []string{
		"Ее сосед у реки, а с ним и пес. Он пишет на Go.",
		"В тексте одна опечатка: латинская буква в слове cорт.",
		"The Russian word сор means litter, and мир means peace.",
		"TNF-α and IFNγ rose (ρ = 0.4, σ = 2).",
		"Kapı açıldı.",
	} {
		if got := New(text); got.Clean != text || got.Tampering != (Tampering{}) {
			t.Errorf("%q gave %q and %+v", text, got.Clean, got.Tampering)
		}
	}
	for _, text := range []string{"می\u200cخواهم", "👩\u200d💻 ❤\ufe0f", "One.  Two.\n    Three."} {
		if got := New(text).Tampering; got != (Tampering{}) {
			t.Errorf("%q was reported as %+v", text, got)
		}
	}
}

func TestOriginsPointAtCharactersInOrder(t *testing.T) {
	pieces := []string{"Q", "word", " ", "\n", "\"", "“", "—", "*", "_", ".", "é", "e\u0301", "\u200b", "а", "…", "ﷺ", "汉", "- ", "#", "'", "\u0301"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var built strings.Builder
		for range random.IntN(25) {
			built.WriteString(pieces[random.IntN(len(pieces))])
		}
		raw := built.String()
		got := New(raw)
		if !utf8.ValidString(got.Clean) || len(got.origins) != len(got.Clean) || !slices.IsSorted(got.origins) {
			t.Fatalf("%q gave %q, from %v", raw, got.Clean, got.origins)
		}
		for i, r := range got.Clean {
			if from := raw[got.Origin(i)]; !utf8.RuneStart(from) || r == 'Q' && from != 'Q' {
				t.Fatalf("%q: %q comes from byte %d", raw, r, got.Origin(i))
			}
		}
	}
}
