package method

import (
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/spans"
)

// Read asks the scorer about a document, as reading.Reader does.
type Read func(d *document.Document, needs reading.Needs, each func(reading.Passage)) (tokens int, err error)

// Apply gives each method's result from one pass over a document, and its number of tokens.
func Apply(read Read, d *document.Document, methods ...Method) (results []Result, tokens int, err error) {
	results, tokens, err = pass(read, d, methods...)
	for i := 0; i < len(results) && err == nil; i++ {
		err = lookAgain(read, d, methods[i], &results[i])
	}
	return results, tokens, err
}

func pass(read Read, d *document.Document, methods ...Method) (results []Result, tokens int, err error) {
	var needs []reading.Needs
	var tallies []Tally
	for _, m := range methods {
		needs, tallies = append(needs, m.Needs()), append(tallies, m.Start(d))
	}
	tokens, err = read(d, reading.Union(needs...), func(p reading.Passage) {
		for _, tally := range tallies {
			tally.Add(p)
		}
	})
	if err != nil {
		return nil, 0, err
	}
	for _, tally := range tallies {
		results = append(results, tally.Result())
	}
	return results, tokens, nil
}

// lookAgain reads the most suspect part of a long text by itself, and averages
// the two readings. Pages of human context mute an LLM's paragraph, so that one
// gains. A human's was picked for its luck in the first reading, and loses.
func lookAgain(read Read, d *document.Document, m Method, r *Result) error {
	w, suspect := spans.Suspect(r.Evidence)
	if !suspect {
		return nil
	}
	alone, _, err := pass(read, d.Excerpt(w.From, w.To), m)
	if err != nil {
		return err
	}
	for i, second := range alone[0].Evidence {
		if first := &r.Evidence[w.From+i]; second.Tokens > 0 {
			first.Sum = (first.Sum + second.Mean()*float64(first.Tokens)) / 2
		}
	}
	r.Score = spans.Strongest(r.Evidence).Score
	return nil
}
