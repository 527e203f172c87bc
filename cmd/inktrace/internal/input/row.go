package input

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// fieldName is how names of columns and keys are compared.
func fieldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// row makes a record of one line of a file, or of the error in reading it.
func row(path string, line int, fields map[string]any, err error) Record {
	text, isText := fields["text"].(string)
	r := Text(fmt.Sprintf("%s:%d", path, line), text)
	if err == nil && !isText {
		err = errors.New(`it has no "text" that is a string`)
	}
	r.Fields, r.Err = fields, cmp.Or(err, r.Err)
	r.ID = cmp.Or(strings.ToValidUTF8(r.Field("id"), "\ufffd"), r.Place)
	delete(fields, "text")
	return r
}

// Field returns a field as text, or "" if it is absent or is a list or an object.
func (r Record) Field(name string) string {
	switch value := r.Fields[name].(type) {
	case string, json.Number, bool:
		return fmt.Sprint(value)
	}
	return ""
}
