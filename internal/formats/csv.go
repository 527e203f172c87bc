package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/inktrace/inktrace/internal/wire"
)

// readTable reads CSV, with any of the usual separators.
func readTable(f file) error {
	lines := bufio.NewReader(&newlines{source: decoded(f.content)})
	h, err := f.findHeader(lines)
	if err != nil {
		return err
	}
	// An open quote would otherwise take in the rest of the file.
	limited := &io.LimitedReader{R: lines}
	table := h.reader(limited)
	for {
		limited.N = wire.MaxMessageBytes
		cells, err := table.Read()
		parseErr, malformed := errors.AsType[*csv.ParseError](err)
		switch {
		case limited.N == 0:
			return errLongRow
		case errors.Is(err, io.EOF):
			return nil
		case malformed:
			err = fmt.Errorf("the row, which reaches line %d, is not valid CSV: %w", h.line+parseErr.Line, parseErr.Err)
			if !f.yield(f.row(h.line+parseErr.StartLine, nil, err)) {
				return nil
			}
		case err != nil:
			return err
		case !blank(cells):
			line, _ := table.FieldPos(0)
			fields, err := h.name(cells, f.TextField)
			if !f.yield(f.row(h.line+line, fields, err)) {
				return nil
			}
		}
	}
}

type header struct {
	line      int
	separator rune
	columns   []string
}

// findHeader reads up to the first line that names a text column, since a title may stand above it.
func (f file) findHeader(lines *bufio.Reader) (header, error) {
	const mostLines = 20
	var likeliest []string // the columns of the first line that has several
	var likeliestLine int
	for number := 1; number <= mostLines; number++ {
		line, err := readLine(lines)
		if err != nil && !errors.Is(err, io.EOF) {
			return header{}, err
		}
		for _, separator := range ",;\t|" {
			h := header{line: number, separator: separator}
			cells, _ := h.reader(bytes.NewReader(line)).Read()
			for _, cell := range cells {
				h.columns = append(h.columns, fieldName(cell))
			}
			if slices.Contains(h.columns, f.TextField) {
				return h, cmp.Or(h.check(), f.checkNames(h.columns))
			}
			if named := slices.DeleteFunc(h.columns, func(name string) bool { return name == "" }); len(named) > len(likeliest) && (len(likeliest) < 2 || number == likeliestLine) {
				likeliest, likeliestLine = named, number
			}
		}
	}
	if len(likeliest) == 0 {
		return header{}, ErrNoTexts
	}
	return header{}, f.checkNames(likeliest)
}

func (h header) check() error {
	for i, name := range h.columns {
		if name != "" && slices.Contains(h.columns[:i], name) {
			return fmt.Errorf("it has two columns named %q", name)
		}
	}
	return nil
}

func (h header) reader(content io.Reader) *csv.Reader {
	table := csv.NewReader(content)
	table.Comma, table.FieldsPerRecord, table.TrimLeadingSpace = h.separator, -1, h.separator != '\t'
	return table
}

// name pairs a row's cells with the columns. More cells than columns mean that a text has been cut in two.
func (h header) name(cells []string, textField string) (map[string]any, error) {
	if len(cells) > len(h.columns) && !blank(cells[len(h.columns):]) {
		return nil, fmt.Errorf("the row has %d cells and the header %d; put quotes around a text that holds %q", len(cells), len(h.columns), h.separator)
	}
	fields := map[string]any{}
	for i, cell := range cells[:min(len(cells), len(h.columns))] {
		if h.columns[i] != textField {
			cell = strings.Clone(strings.TrimSpace(cell))
		}
		fields[h.columns[i]] = cell
	}
	return fields, nil
}

func blank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }
