package rewrite

import (
	"regexp"
	"strings"
	"sync"
)

// pattern is compiled when it is first used, since most runs use none.
type pattern func() *regexp.Regexp

func compile(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}

func (p pattern) MatchString(text string) bool { return p().MatchString(text) }

const (
	// marks are Markdown's, around a line.
	marks = `[\s*_#>(\[-]*`
	// revising are words with which a model speaks of its own work.
	revising = `\b(?:revis|rewrit|rewrot|rephras|reword|version|polished|refined|edited|improved|original text)`
)

var (
	thoughtStart = compile(`^\s*<(?:think|thinking|thought)>`)
	thoughtEnd   = compile(`</(?:think|thinking|thought)>`)

	// An opening is an introduction or a label, after any word of assent.
	opening = compile(`^` + marks + `(?:(?:sure|certainly|of course|okay|absolutely)(?: thing)?[,!.]\s*)?(?:` +
		`(?:here(?:['’]s| is| are)|below is|i(?:['’]ve| have))\b[^\n:.]{0,80}?(?:` + revising + `|\b(?:text|options?)\b)[^\n:]{0,200}?(?::|\.?[ *]*\n)|` +
		`(?:(?:revised|rewritten|edited|improved|polished)(?: \w+)?|revision|rewrite|(?:option|version) 1\b[^\n:]{0,60})[ *]*(?::|\n)|` +
		`(?:(?:好的|当然可以|当然)[，！。])?(?:以下|下面|这)是[^\n：:]{0,40}(?:修改|修订|润色|改写|优化)[^\n：:]{0,60}[：:]|(?:修改|修订|润色|改写)后[^\n：:]{0,8}[：:]` +
		`)[*_]*`)

	// From a line like these on, the reply is about the rewrite.
	remarks = compile(`^` + marks + `(?:` +
		`(?:here(?:['’]s| is| are)|below|let['’]s break down)\b.{0,60}\b(?:changes|improvements|breakdown|what (?:i|was)|how i)\b|` +
		`(?:what i (?:did|changed)|this version(?: aims to)?)[*:\s]*$|` +
		`(?:(?:key|main|some|summary of|explanation of|notes? on)(?: the)? )?(?:changes|improvements|revisions|edits)\b[\w ]{0,40}[*:\s]*$|` +
		`(?:explanation|notes?|rationale)[*:\s]*$|(?:option|version) 2\b|` +
		`i(?:['’]ve| have)? (?:also )?(?:made|kept|\w+ed)\b.{0,200}\b(?:the (?:text|original|tone|flow)|readability)\b|` +
		`(?:主要)?(?:修改|改动|润色|优化)(?:说明|点|之处|要点))`)
	// So is a line with one of these words, unless the original has one too.
	ownWork = compile(`\b(?:rewrit|rewrot|revis(?:e|ion|ing)|original text)`)
	// An offer of more help may just as well be the last line of a letter.
	offer      = compile(`^` + marks + `(?:(?:please )?let me know|i hope (?:this|that|you find)|hope (?:this|that)|would you like|do you (?:want|need)|feel free to|is there anything|if you(?:['’]d| would)? (?:like|want|need)\b.*let me know|如果?[你您]?(?:还|有)?需要?|希望(?:这|对))`)
	ownOffer   = compile(`let me know|hope th|would you like|do you (?:want|need)|feel free|is there anything|需|希望`)
	aboutText  = compile(revising + `|\b(?:texts?|tone|(?:further|other|more|any) (?:changes|adjustments))\b|修改|润色`)
	decoration = compile("^\\s*(?:[-*_=]{3,}|```\\w*)?\\s*$")

	refusal = compile(`^` + marks + `(?:(?:i['’]m|i am) sorry,? (?:but )?|i apologi[sz]e,? but |sorry,? (?:but )?|as an ai\b[^.]{0,40}, )?` +
		`i(?: can['’]?t| cannot| won['’]t| will not|(?:['’]m| am) (?:unable|not able) to) (?:assist|help with|help you with|comply|fulfill?|revise|rewrite|provide)\b|^(?:很|非常)?抱歉.{0,10}(?:无法|不能)`)
	apology = compile(`(?s)^.{0,80}(?:sorry|apolog|can['’]?t|cannot|unable|not able|won['’]t|will not|抱歉|无法|不能)`)
)

// removeThoughts cuts a leading think block. Some chat templates open it themselves, so only its end shows.
func removeThoughts(original, reply string) string {
	started := thoughtStart.MatchString(reply)
	if end := thoughtEnd().FindStringIndex(reply); end != nil && (started || !thoughtEnd.MatchString(original)) {
		return reply[end[1]:]
	}
	if started {
		return ""
	}
	return reply
}

// removeChatter cuts what the model says before and after its rewrite. It spares what the original says too.
func removeChatter(original, reply string) string {
	offers, revises := ownOffer.MatchString(original), ownWork.MatchString(original)
	if first, rest, _ := strings.Cut(strings.TrimSpace(reply), "\n"); !revises && ownWork.MatchString(first) && strings.HasSuffix(strings.TrimRight(first, " \r*"), ":") {
		reply = rest
	}
	const mostOpenings = 2 // an introduction, and a label
	for range mostOpenings {
		at := opening().FindStringIndex(reply)
		if at == nil || strings.Contains(original, strings.Trim(reply[:at[1]], " \n*_#")) {
			break
		}
		reply = reply[at[1]:]
	}

	var kept strings.Builder
	for line := range strings.Lines(reply) {
		if decoration.MatchString(line) {
			kept.WriteString("\n")
			continue
		}
		chatter := remarks.MatchString(line) || !revises && ownWork.MatchString(line) || offer.MatchString(line) && (!offers || aboutText.MatchString(line))
		if chatter && strings.TrimSpace(kept.String()) != "" && !strings.Contains(original, strings.Trim(line, " \r\n*_#")) {
			break
		}
		kept.WriteString(line)
	}
	return unquote(original, strings.TrimSpace(kept.String()))
}

// unquote removes quotation marks that the model has put around the whole.
func unquote(original, text string) string {
	const quotes = `"“”`
	inner := strings.Trim(text, quotes)
	wrapped := !strings.HasPrefix(text, inner) && !strings.HasSuffix(text, inner) && !strings.ContainsAny(inner, quotes)
	if original = strings.TrimSpace(original); wrapped && strings.TrimLeft(original, quotes) == original {
		return inner
	}
	return text
}
