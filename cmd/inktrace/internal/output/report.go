package output

import (
	_ "embed"
	"html/template"
	"io"
	"iter"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
)

//go:embed report.html
var reportHTML string

func writeReport(w io.Writer, lines iter.Seq[Line]) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"name": terminal.VerdictName, "flagged": IsFlagged, "percent": func(share float64) float64 { return 100 * share },
	}).Parse(reportHTML)
	if err != nil {
		return err
	}
	return page.Execute(w, lines)
}
