package wire

import (
	"strings"
	"unicode/utf8"
)

const (
	// MaxTextBytes is the longest text that is accepted. War and Peace has 3.2 MB.
	MaxTextBytes = 4 << 20
	// MaxMessageBytes bounds a message or an HTTP body. JSON may spend six bytes
	// on one of the text, and the text's own limit gives the clearer error.
	MaxMessageBytes = 8 * MaxTextBytes
)

// ErrNotUTF8 is the error for a text in another encoding.
var ErrNotUTF8 = Errorf(NotText, "the text is not valid UTF-8; save it as UTF-8")

// CheckText returns an error unless text can be scored.
func CheckText(text string) error {
	switch {
	case len(text) > MaxTextBytes:
		return Errorf(TextTooLong, "the text is longer than %d MiB; split it", MaxTextBytes>>20)
	case strings.ContainsRune(text, 0):
		return Errorf(NotText, "this is binary data, not text; save it as plain text in UTF-8")
	case !utf8.ValidString(text):
		return ErrNotUTF8
	case strings.TrimSpace(text) == "":
		return Errorf(EmptyText, "the text is empty")
	}
	return nil
}
