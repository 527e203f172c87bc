package formats

import (
	"cmp"
	"encoding/json"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/rewrite"
)

// recorded is a rewrite, written as an object or as its text alone.
type recorded struct{ Text, Model string }

func (r *recorded) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &r.Text)
	}
	return json.Unmarshal(data, (*struct{ Text, Model string })(r))
}

// ReadRewrites sets r.Rewrites from the record's fields, or else r.Err.
func (r *Record) ReadRewrites() {
	var all []recorded
	r.Err = cmp.Or(r.Err, r.Decode("rewrites", &all))
	for _, one := range all[:min(len(all), rewrite.MaxCount)] {
		r.Rewrites = append(r.Rewrites, &detectorv1.Rewrite{Text: one.Text, Model: one.Model})
	}
}
