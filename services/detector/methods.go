package detector

import "github.com/inktrace/inktrace/services/detector/internal/method"

// Method describes a detection method.
type Method struct {
	Name string
	// Rewrites and Sibling say whether it needs those of a chat model, and the scorer's second model.
	Rewrites, Sibling bool
}

// Methods lists them all.
func Methods() (all []Method) {
	for _, kind := range method.Kinds {
		all = append(all, Method{kind.Name, kind.Rewrites > 0, kind.Sibling})
	}
	return all
}
