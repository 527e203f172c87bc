package formats

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/inktrace/inktrace/internal/wire"
)

var errLongRow = fmt.Errorf("the row is longer than %d MiB", wire.MaxMessageBytes>>20)

// readLines reads JSON Lines.
func readLines(f file) error {
	lines := bufio.NewReader(&newlines{source: decoded(f.content)})
	for number := 1; ; number++ {
		line, err := readLine(lines)
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("it cannot be read from line %d on: %w", number, err)
		}
		if len(bytes.TrimSpace(line)) > 0 {
			fields, lineErr := parseObject(line)
			if !f.yield(f.row(number, fields, lineErr)) {
				return nil
			}
		}
		if err != nil {
			return nil
		}
	}
}

// readLine reads a whole line, but keeps little more of it than the limit.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = lines.ReadSlice('\n'); len(line) <= wire.MaxMessageBytes {
			line = append(line, part...)
		}
	}
	return line, err
}

func parseObject(line []byte) (map[string]any, error) {
	if len(line) > wire.MaxMessageBytes {
		return nil, errLongRow
	}
	if !utf8.Valid(line) { // the decoder would put in replacement characters without a word
		return nil, wire.ErrNotUTF8
	}
	var object map[string]any
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber() // so that a long numeric id keeps its digits
	if decoder.Decode(&object) != nil || len(bytes.TrimSpace(line[decoder.InputOffset():])) > 0 {
		return nil, errors.New(`the line is not one JSON object, such as {"text": "..."}`)
	}
	fields := make(map[string]any, len(object))
	for key, value := range object {
		name := fieldName(key)
		if _, twice := fields[name]; twice {
			return nil, fmt.Errorf("it has two fields named %q", name)
		}
		fields[name] = value
	}
	return fields, nil
}

// newlines turns CRLF and CR into LF.
type newlines struct {
	source  io.Reader
	afterCR bool
}

func (n *newlines) Read(p []byte) (int, error) {
	count, err := n.source.Read(p)
	kept := p[:0]
	for _, b := range p[:count] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !n.afterCR {
			kept = append(kept, b)
		}
		n.afterCR = b == '\r'
	}
	return len(kept), err
}
