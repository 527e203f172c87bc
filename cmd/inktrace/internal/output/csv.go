package output

import (
	"encoding/csv"
	"io"
	"iter"
	"regexp"
	"strconv"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
)

// formula finds where a spreadsheet could begin one. Where its separator is a semicolon, it opens a new cell at each one.
var formula = regexp.MustCompile(`(^|[;\r\n])([\s"]*[=+\-@＝＋－＠])`)

// plain keeps a user's text from being run.
func plain(text string) string { return formula.ReplaceAllString(text, "$1'$2") }

func writeCSV(w io.Writer, lines iter.Seq[Line]) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil { // without it, Excel does not read UTF-8
		return err
	}
	table := csv.NewWriter(w) // it keeps its first error
	_ = table.Write([]string{"id", "verdict", "score", "p_value", "llm_share", "tokens", "language", "method", "calibration", "explanation"})
	number := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	for l := range lines {
		if l.Response == nil {
			_ = table.Write([]string{plain(l.ID), "error", "", "", "", "", "", "", "", plain(l.Error)})
			continue
		}
		for _, r := range l.Responses() {
			pValue := ""
			if r.PValue != nil {
				pValue = number(r.GetPValue())
			}
			_ = table.Write([]string{
				plain(l.ID), terminal.VerdictName(r.GetVerdict()), number(r.GetScore()), pValue, number(r.GetLlmShare()), number(float64(r.GetTokens())),
				plain(r.GetLanguage()), plain(r.GetMethod()), plain(r.GetCalibration()), plain(r.GetExplanation()),
			})
		}
	}
	table.Flush()
	return table.Error()
}
