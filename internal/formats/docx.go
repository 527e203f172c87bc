package formats

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/inktrace/inktrace/internal/wire"
)

// compoundFile opens Office's older container, which also wraps a DOCX that has a password.
const compoundFile = "\xd0\xcf\x11\xe0"

// maxDepth is far deeper than tables within tables go.
const maxDepth = 512

// wordText returns the body of a DOCX file. Its headers, footers, notes and comments are parts of their own.
func wordText(_ context.Context, content []byte) (string, error) {
	if bytes.HasPrefix(content, []byte(compoundFile)) {
		return "", fmt.Errorf("%w, or if it is an old .doc, as DOCX", errEncrypted)
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return "", errors.New("it is damaged, or is not a DOCX file")
	}
	at := slices.IndexFunc(archive.File, func(f *zip.File) bool {
		matches, _ := path.Match("word/document*.xml", f.Name) // Word Online numbers it
		return matches
	})
	if at < 0 {
		return "", errors.New("it is a ZIP file, but not a DOCX file")
	}
	// The reader refuses a part that is longer than it claims.
	if archive.File[at].UncompressedSize64 > MaxDocumentBytes {
		return "", tooLarge(MaxDocumentBytes)
	}
	body, err := archive.File[at].Open()
	if err != nil {
		return "", fmt.Errorf("it is damaged: %w", err)
	}
	defer body.Close()
	text, err := bodyText(xml.NewDecoder(body))
	switch {
	case err != nil:
		return "", fmt.Errorf("it is damaged: %w", err)
	case strings.TrimSpace(text) == "":
		return "", wire.Errorf(wire.EmptyText, "it has no text; if it holds scans, run OCR on them")
	}
	return text, nil
}

// These are by the local names of WordprocessingML's elements.
var (
	// skipped hold what has been deleted or moved, a second form of a drawing, and a paragraph's tab stops.
	skipped = []string{"del", "moveFrom", "Fallback", "pPr", "rt"}
	// endings are what an element adds to the text as it ends.
	endings = map[string]string{"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
)

func bodyText(decoder *xml.Decoder) (string, error) {
	var text strings.Builder
	inText, hidden, depth := false, false, 0
	for text.Len() <= wire.MaxTextBytes {
		token, err := decoder.Token()
		switch t := token.(type) {
		case xml.StartElement:
			switch name := t.Name.Local; {
			case slices.Contains(skipped, name):
				err, depth = decoder.Skip(), depth-1
			case name == "vanish":
				hidden = len(t.Attr) == 0 || !slices.Contains([]string{"0", "false", "off"}, t.Attr[0].Value)
			default:
				inText = name == "t"
			}
			if depth++; depth > maxDepth {
				err = fmt.Errorf("its elements are nested more than %d deep", maxDepth)
			}
		case xml.EndElement:
			text.WriteString(endings[t.Name.Local])
			inText, hidden, depth = false, hidden && t.Name.Local != "r", depth-1
		case xml.CharData:
			if inText && !hidden {
				text.Write(t)
			}
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return "", err
		}
	}
	return text.String(), nil
}
