package reading

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
	"google.golang.org/protobuf/proto"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/bfloat16"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/document"
)

// Stored is the scorer's answer for one document, kept in a file. Its tokens'
// states stay there until they are asked for, since a corpus has gigabytes of them.
//
// Each document has a folder, with a file for each way in which it was read. A
// file holds a line of header, the answer without those states, and then the
// states. It is only a cache: one that is missing or damaged is made again.
type Stored struct {
	// Passages lack their tokens' states.
	Passages []Passage
	// Scored counts their tokens, and Total the document's.
	Scored, Total int

	all        Tokens
	path       string
	statesAt   int64
	stateBytes int
}

type storedHeader struct {
	Needs                 Needs
	Sibling               string
	AnswerBytes, Checksum uint32
}

// Store returns the answer for a document from dir. It asks the scorer only if no answer there meets the needs.
func (r *Reader) Store(ctx context.Context, dir string, d *document.Document, needs Needs) (*Stored, error) {
	key, err := proto.MarshalOptions{Deterministic: true}.Marshal(Needs{}.request(d))
	if err != nil {
		return nil, err
	}
	dir = filepath.Join(dir, fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(key, r.Fingerprint, r.Model.GetWindow()))))
	earlier, _ := os.ReadDir(dir) // there is none at first
	for _, file := range earlier {
		if s, err := r.load(filepath.Join(dir, file.Name()), d, needs); err == nil && filepath.Ext(file.Name()) == extension {
			return s, nil
		}
	}

	answer := &scorerv1.TokenLogprobsResponse{}
	if err := r.ask(ctx, needs.request(d), func(part *scorerv1.TokenLogprobsResponse) { proto.Merge(answer, part) }); err != nil {
		return nil, err
	}
	header := storedHeader{Needs: needs, Sibling: r.Model.GetSibling()}
	path := filepath.Join(dir, fmt.Sprintf("%.8x%s", sha256.Sum256(fmt.Append(nil, header)), extension))
	if err := cmp.Or(os.MkdirAll(dir, 0o700), save(path, header, answer)); err != nil {
		return nil, err
	}
	return r.load(path, d, needs)
}

const extension = ".answer"

func save(path string, header storedHeader, answer *scorerv1.TokenLogprobsResponse) error {
	states := slices.Concat(answer.GetTokenStates()...)
	answer.TokenStates, answer.TokenIds = nil, nil // the ids would spell out the user's text
	encoded, err := proto.Marshal(answer)
	if err != nil {
		return err
	}
	header.AnswerBytes, header.Checksum = uint32(len(encoded)), crc32.ChecksumIEEE(encoded)
	line, err := json.Marshal(header)
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, io.MultiReader(bytes.NewReader(append(line, '\n')), bytes.NewReader(encoded), bytes.NewReader(states)))
}

var errUnusable = errors.New("a cached answer is damaged, or does not meet the needs")

// load reads as much of a stored answer as the needs ask for.
func (r *Reader) load(path string, d *document.Document, needs Needs) (*Stored, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bufio.NewReader(file)
	line, _ := content.ReadBytes('\n') // a line that is cut off does not parse
	var header storedHeader
	if json.Unmarshal(line, &header) != nil || !header.Needs.gives(needs) || needs.CrossEntropies && header.Sibling != r.Model.GetSibling() {
		return nil, errUnusable
	}
	encoded, err := io.ReadAll(io.LimitReader(content, int64(header.AnswerBytes)))
	answer := &scorerv1.TokenLogprobsResponse{}
	if err != nil || crc32.ChecksumIEEE(encoded) != header.Checksum || proto.Unmarshal(encoded, answer) != nil {
		return nil, errors.Join(err, errUnusable)
	}

	s := &Stored{Total: int(answer.GetTotalTokens()), path: path, statesAt: int64(len(line) + len(encoded))}
	if len(needs.Layers) > 0 {
		s.all.layers = header.Needs.Layers
	}
	s.all.add(answer)
	stateBytes := len(header.Needs.Layers) * int(r.Model.GetHiddenSize()) * bfloat16.Size
	s.stateBytes = stateBytes * min(len(needs.Layers), 1)
	cutter := cutter{}
	cutter.add(answer, func(p Passage) { s.Passages = append(s.Passages, p) })
	if info, err := file.Stat(); err != nil || info.Size() != s.statesAt+int64(cutter.first*stateBytes) {
		return nil, errors.Join(err, errUnusable)
	}

	offsets := answer.GetOffsets()
	wanted := wire.TokensToRead(needs.request(d), offsets)
	reachedBytes := needs.MaxBytes <= header.Needs.MaxBytes || wanted < len(offsets)
	if len(offsets) < s.Total && (needs.whole() || int(needs.MaxTokens) > len(offsets) || !reachedBytes) {
		return nil, errUnusable
	}
	s.shorten(cutter.first - (len(offsets) - wanted))
	return s, nil
}

// shorten keeps the given number of scored tokens.
func (s *Stored) shorten(scored int) {
	s.Scored = scored
	s.Passages = slices.DeleteFunc(s.Passages, func(p Passage) bool { return p.First >= scored })
	for i, p := range s.Passages {
		s.Passages[i].Tokens = p.slice(0, min(p.Count, scored-p.First))
	}
}

// Crop returns scored tokens [from, to), with their states, which it reads into buffer.
func (s *Stored) Crop(from, to int, buffer *[]byte) (Tokens, error) {
	tokens := s.all.slice(from, to)
	if s.stateBytes == 0 {
		return tokens, nil
	}
	file, err := os.Open(s.path)
	if err != nil {
		return tokens, err
	}
	defer file.Close()
	*buffer = slices.Grow((*buffer)[:0], tokens.Count*s.stateBytes)
	states := (*buffer)[:tokens.Count*s.stateBytes]
	_, err = file.ReadAt(states, s.statesAt+int64(from*s.stateBytes))
	tokens.states = slices.Collect(slices.Chunk(states, s.stateBytes))
	return tokens, err
}

// Replay calls each as Read would have.
func (s *Stored) Replay(each func(Passage)) error {
	all, err := s.Crop(0, s.Scored, new([]byte))
	if err != nil {
		return err
	}
	for _, p := range s.Passages {
		p.Tokens = all.slice(p.First, p.First+p.Count)
		each(p)
	}
	return nil
}
