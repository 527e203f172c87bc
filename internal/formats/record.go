package formats

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/wire"
)

// Record is one text, or the failure to read one.
type Record struct {
	// ID is the user's, or else Place.
	ID string
	// Place is the path, with the line if the file holds many texts.
	Place string
	Text  string
	// Fields are the other columns of its row, by their names in lower case.
	Fields map[string]any
	// Rewrites are set by ReadRewrites.
	Rewrites []*detectorv1.Rewrite
	// Err has a wire.Reason.
	Err error
}

// Text returns the record of a text that has no fields.
func Text(place, text string) Record {
	place = strings.ToValidUTF8(place, "\ufffd") // a file's name may be any bytes
	return Record{ID: place, Place: place, Text: text, Err: wire.CheckText(text)}
}

// Failed returns the record of a file that could not be read.
func Failed(place string, err error) Record {
	r := Text(place, "")
	r.Err = unreadable(err)
	return r
}

func unreadable(err error) error {
	err = wire.WithoutPath(err)
	if err == nil || wire.ReasonOf(err) != wire.Unspecified {
		return err
	}
	return wire.Errorf(wire.UnreadableFile, "%s", strings.ToValidUTF8(err.Error(), "\ufffd"))
}

// fieldName is how names of columns and keys are compared.
func fieldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// row makes a record of one line of a file, or of the error in reading it.
func (f file) row(line int, fields map[string]any, err error) Record {
	text, isText := fields[f.TextField].(string)
	r := Text(fmt.Sprintf("%s:%d", f.name, line), text)
	if err == nil {
		err = f.checkNames(slices.Sorted(maps.Keys(fields)))
	}
	if err == nil && !isText {
		err = fmt.Errorf("it has no %q that is a string", f.TextField)
	}
	r.Fields, r.Err = fields, cmp.Or(unreadable(err), r.Err)
	r.ID = cmp.Or(strings.ToValidUTF8(r.Field(f.IDField), "\ufffd"), r.Place)
	delete(fields, f.TextField)
	return r
}

// checkNames returns an error if the text's field is not among names, or that of the ids once the user has named it.
func (f file) checkNames(names []string) error {
	for _, wanted := range []struct{ name, flag string }{{f.TextField, "--text-field"}, {f.IDField, "--id-field"}} {
		if !slices.Contains(names, wanted.name) && (wanted.name != "id" || wanted.name == f.TextField) {
			const most = 20
			return fmt.Errorf("it has no %q, only %.40q; name one with %s", wanted.name, names[:min(len(names), most)], wanted.flag)
		}
	}
	return nil
}

// Field returns a field as text, or "" if it is absent or is a list or an object.
func (r Record) Field(name string) string {
	switch value := r.Fields[name].(type) {
	case string, json.Number, bool:
		return fmt.Sprint(value)
	}
	return ""
}

// Decode reads a field that holds a list or an object. A CSV cell holds it as JSON.
func (r Record) Decode(name string, into any) error {
	data, err := json.Marshal(r.Fields[name])
	if cell, isCell := r.Fields[name].(string); isCell {
		data = []byte(cell)
	}
	if err != nil || len(data) > 0 && json.Unmarshal(data, into) != nil {
		return unreadable(fmt.Errorf("its %q field is not in the documented form", name))
	}
	return nil
}
