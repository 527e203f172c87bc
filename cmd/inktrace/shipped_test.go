package main

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/fixture"
)

// These tests run the default model with the shipped weights.

// chinese is LLM-written, and has no spaces.
const chinese = "城市绿地在现代生活中发挥着至关重要的作用。随着城市人口不断增长，公园和林荫道不仅能够美化环境，还能为居民带来多方面的益处。" +
	"首先，树木可以吸收二氧化碳，过滤空气中的污染物，并有效缓解热岛效应。其次，绿地为人们提供了休闲和交流的场所，有助于增强社区凝聚力，促进身心健康。" +
	"此外，合理规划的绿地还能够调节雨水径流，降低城市内涝的风险。然而，绿地资源的分布仍然不够均衡，一些老旧社区缺乏足够的公共空间。" +
	"因此，政府和社会各界应当共同努力，加大投入力度，完善相关政策，鼓励公众积极参与建设与维护。总而言之，只有坚持人与自然和谐共生的理念，才能打造更加宜居、更具韧性的城市，为子孙后代留下宝贵的生态财富。"

// checkSpans fails unless the spans cover text, alternate in author, and agree with the verdict.
func checkSpans(t *testing.T, r *response, text string) {
	t.Helper()
	var end uint32
	llmBytes := 0
	for i, s := range r.Spans {
		if s.Start != end || s.Text != text[s.Start:s.End] || math.IsNaN(s.Score) || i > 0 && s.Verdict == r.Spans[i-1].Verdict {
			t.Errorf("span %d is %v", i, s)
		}
		if end = s.End; s.Verdict == llm {
			llmBytes += len(s.Text)
		}
	}
	if int(end) != len(text) || r.LlmShare != float64(llmBytes)/float64(len(text)) || flagged(r) != (llmBytes > 0) {
		t.Errorf("the spans end at %d of %d, with %d LLM bytes, for %v", end, len(text), llmBytes, r.Verdict)
	}
}

func TestTheExamplesAreFlagged(t *testing.T) {
	report := withRealModel(t).run("", "detect", fixture.Root("examples"))
	if files := fixture.Must(os.ReadDir(fixture.Root("examples"))); strings.Count(report, ".txt: LLM\n") != len(files) {
		t.Errorf("got %s", report)
	}
}

func TestTextsWithoutGroundsAreUncertain(t *testing.T) {
	const (
		short       = detectorv1.UncertainReason_UNCERTAIN_REASON_TOO_SHORT
		notProse    = detectorv1.UncertainReason_UNCERTAIN_REASON_NOT_PROSE
		unsupported = detectorv1.UncertainReason_UNCERTAIN_REASON_UNSUPPORTED_LANGUAGE
		rate        = detectorv1.UncertainReason_UNCERTAIN_REASON_UNSUPPORTED_FPR
	)
	french := "Les espaces verts jouent un rôle essentiel dans la santé des villes modernes. " +
		"Ils offrent aux habitants de nombreux avantages, et aident à bâtir un avenir plus durable pour les générations futures."
	russian := "Городские парки играют важную роль в жизни современных городов. Они очищают воздух, снижают уровень шума и дают жителям " +
		"возможность отдохнуть на природе. Кроме того, зелёные зоны способствуют укреплению общественных связей и повышают качество жизни. " +
		"Поэтому их развитие должно оставаться одним из главных приоритетов городской политики, а жители должны участвовать в этой работе. " +
		"Только совместными усилиями можно создать комфортную и устойчивую среду для будущих поколений."
	texts := []string{"a", "hello world", strings.Repeat("the ", 500), french, russian}
	u := withRealModel(t)
	for _, method := range []string{"fusion", "fast", "dk"} {
		for i, r := range u.detect(texts, "--method", method) {
			want := []detectorv1.UncertainReason{short, short, notProse, unsupported, rate}[i]
			if r.Verdict != uncertain || r.Reason != want || r.Explanation == "" || math.IsNaN(r.Score) || want == rate && r.GetLowestFpr() <= 0.01 {
				t.Errorf("%s on %.20q: got %v, want %v", method, texts[i], r, want)
			}
		}
	}
}

func TestChineseIsCountedInTokens(t *testing.T) {
	if r := withRealModel(t).detect([]string{chinese})[0]; r.Language != "zh" || r.Tokens < 300 || r.PValue == nil || r.Verdict == human {
		t.Errorf("got %v", r)
	}
}

func TestDisguisesAndLayoutChangeNoScore(t *testing.T) {
	clean := strings.Replace(fixture.Example("llm-story.txt"), "Elara", "Zoë", 1)
	texts := []string{
		clean,
		strings.ReplaceAll(strings.ReplaceAll(clean, "d ", "d\n"), "\n", "\r\n"),
		norm.NFD.String(strings.NewReplacer(` "`, " “", `"`, "”", "'", "’").Replace(clean)),
		strings.NewReplacer("a", "а", "e", "е", "o", "о").Replace(clean),
		strings.ReplaceAll(clean, "t", "t\u200b"),
		strings.ReplaceAll(clean, " ", "  "),
	}
	all := withRealModel(t).detect(texts)
	for i, r := range all {
		if r.Score != all[0].Score || (r.Tampering != nil) != (i >= 3) {
			t.Errorf("variant %d scores %v, not %v, with tampering %v", i, r.Score, all[0].Score, r.Tampering)
		}
		checkSpans(t, r, texts[i])
	}
}

func TestAFamousSpeechIsNotFlagged(t *testing.T) {
	if r := withRealModel(t).detect([]string{fixture.GoText("compress/testdata/gettysburg.txt")})[0]; flagged(r) {
		t.Errorf("got %v", r)
	}
}

func TestOneLLMParagraphInTenPagesIsFound(t *testing.T) {
	before, after := fixture.Opticks(30_000, 20_000), fixture.Opticks(50_000, 8_000)
	before = before[:strings.LastIndex(before, ".\n\n")] + ".\n\n.\n\n"
	after = after[strings.Index(after, ".\n\n")+1:]
	paragraph := strings.Join(strings.Split(fixture.Example("llm-essay.txt"), "\n\n")[:2], " ")
	texts := []string{before + paragraph + after, before + after}
	all := withRealModel(t).detect(texts)
	checkSpans(t, all[0], texts[0])
	checkSpans(t, all[1], texts[1])

	if all[0].Verdict != mixed || len(all[0].Spans) != 3 || flagged(all[1]) {
		t.Fatalf("got %v in %d spans with the paragraph, and %v without", all[0].Verdict, len(all[0].Spans), all[1].Verdict)
	}
	if found := all[0].Spans[1].Text; !strings.Contains(found, paragraph[200:len(paragraph)-200]) || len(found) > len(paragraph)+200 {
		t.Errorf("found %q", found)
	}
}

func TestHumanFictionIsFlaggedAtThePromisedRate(t *testing.T) {
	var stories []string
	for _, row := range fixture.Corpus(t, "test/glimpse.jsonl.gz") {
		if row.Label == "human" && row.Domain == "story" && len(stories) < 100 {
			stories = append(stories, row.Text)
		}
	}
	// At 1%, more than 3 of 100 would come about twice in a hundred samples.
	if accused := slices.DeleteFunc(withRealModel(t).detect(stories), func(r *response) bool { return !flagged(r) }); len(stories) < 100 || len(accused) > 3 {
		t.Errorf("%d of %d stories are flagged", len(accused), len(stories))
	}
}
