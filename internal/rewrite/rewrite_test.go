package rewrite

import (
	"strings"
	"testing"

	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
)

const (
	original = "The ferry was late again, so we walked round by the old mill and got home after dark."
	revised  = "Because the ferry was delayed, we went by the old mill.\n\nWe reached home after nightfall."
)

func TestChatterIsRemoved(t *testing.T) {
	for _, form := range []string{
		"%", "\n %\n\n", `"%"`, "```text\n%\n```",
		"<think>\nHere is the revised text: no.\n</think>\n\n%", "They want it shorter.</think>%", "<thought>Hmm.</thought>%",
		"Here is the revised text:\n\n%", "Here's a revised version of your text: %", "Sure! Here’s a more polished version.\n\n---\n\n%\n\n---",
		"Certainly. Here is the text, revised:\n\n**Revised text:**\n\n%", "## Revised version\n%", "Revised: “%”",
		"Your text reads well. Still, I offer this rewrite:\n%", "Here are two options:\n\n**Option 1 (formal):**\n%\n\n**Option 2:**\nLate ferry.",
		"%\n\nLet me know if you'd like any further changes!", "%\r\n\r\nWould you like a more formal tone?", "%\n\nI hope this helps.",
		"%\n\n**Changes made:**\n* Shorter.\n* Clearer.", "%\n\nHere's what I changed:\n- All of it.", "%\n\nThis rewrite keeps every detail.",
		"%\n\nI've tightened the wording to improve the flow.", "%\n\n(Note: the original text was fine.)",
	} {
		if got, failure := Extract(original, strings.Replace(form, "%", revised, 1)); got != revised {
			t.Errorf("%q gave %q and %v", form, got, failure)
		}
	}
	const chinese = "渡轮再次晚点，我们只好绕过老磨坊，天黑后才到家。"
	if got, _ := Extract(chinese, "好的，以下是修改后的文本：\n\n"+chinese+"\n\n修改说明：\n1. 更简洁。"); got != chinese {
		t.Errorf("got %q", got)
	}
}

func TestWhatOnlyLooksLikeChatterStays(t *testing.T) {
	for text, reply := range map[string]string{
		"Dear Jo, the keys are under the mat. Let me know when you land.": "Dear Jo,\n\nThe keys are under the mat.\n\nPlease let me know once you land.",
		"Congress met. It revised the tax code that spring.":              "Congress convened.\n\nThat spring it revised the tax code.",
		"Here is a fact about owls: they cannot move their eyes.":         "Here is a fact about owls: their eyes are fixed.",
		`"Go home," she said, "and stay there."`:                          `"Go home," she told him, "and remain there."`,
		"Sorry, I cannot help with the move on Sunday.":                   "I'm sorry, but I can't help with Sunday's move.",
		"End the block with </think> and go on.":                          "Close the block with </think> and continue.",
		"We bought eggs and milk.":                                        "We bought:\n\n- eggs\n- milk",
	} {
		if got, failure := Extract(text, reply); got != reply {
			t.Errorf("%q gave %q and %v", reply, got, failure)
		}
	}
}

func TestRepliesThatAreNoRewrite(t *testing.T) {
	for kind, replies := range map[rewriterv1.FailureKind][]string{
		rewriterv1.FailureKind_FAILURE_KIND_EMPTY:   {"", " \n", "...", "Here is the revised text:", "<think>" + revised, "<think>" + revised + "</think>", "a\x00" + revised},
		rewriterv1.FailureKind_FAILURE_KIND_REFUSED: {"I'm sorry, but I can't assist with that request, as it goes against my guidelines."},
		rewriterv1.FailureKind_FAILURE_KIND_UNFAITHFUL: {
			"Done.", strings.Repeat(revised, 4), "Паром снова опоздал, и мы пошли мимо старой мельницы, а домой вернулись затемно.",
		},
	} {
		for _, reply := range replies {
			if got, failure := Extract(original, reply); got != "" || failure.GetKind() != kind {
				t.Errorf("%q gave %q and %v, want %v", reply, got, failure, kind)
			}
		}
	}
}
