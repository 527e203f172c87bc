package lab

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"

	"github.com/inktrace/inktrace/internal/wire"
)

// journal records verdicts as they come, so that an interrupted run can resume.
// It holds hashes of the texts, never the texts.
type journal struct {
	file    *os.File
	earlier map[string]verdicts
}

type entry struct {
	Key      string
	Verdicts verdicts
}

func openJournal(path string) (*journal, error) {
	j := &journal{earlier: map[string]verdicts{}}
	recorded, _ := os.ReadFile(path) // a first run has none
	for line := range bytes.Lines(recorded) {
		// A run that was killed may have left half a line.
		if e := (entry{}); json.Unmarshal(line, &e) == nil {
			j.earlier[e.Key] = e.Verdicts
		}
	}
	var err error
	j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	return j, err
}

// once returns the recorded verdicts for an example, or else records those that judge gives.
func (j *journal) once(e *Example, judge func() (verdicts, error)) (verdicts, error) {
	key := fmt.Sprintf("%x", wire.Digest(e.Rewrites, e.Text))
	if known, ok := j.earlier[key]; ok {
		return known, nil
	}
	all, err := judge()
	if err != nil {
		return nil, err
	}
	line, err := json.Marshal(entry{key, all})
	if err == nil {
		_, err = fmt.Fprintf(j.file, "\n%s", line)
	}
	return all, err
}
