package reading

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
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
	"github.com/inktrace/inktrace/services/detector/internal/document"
)

// Stored is the scorer's answer for one document, kept in a file. Its tokens'
// states stay there until they are asked for, since a corpus has gigabytes of them.
//
// The file holds a header, the answer without those states, and then the states.
// It is only a cache: one that is missing or damaged is made again.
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

type storedHeader struct{ AnswerBytes, Checksum uint32 }

// Store returns the answer for a document from dir, asking the scorer only if it is not there.
func (r *Reader) Store(ctx context.Context, dir string, d *document.Document, needs Needs) (*Stored, error) {
	request := needs.request(d)
	key, err := proto.MarshalOptions{Deterministic: true}.Marshal(request)
	if err != nil {
		return nil, err
	}
	s := &Stored{
		path:       filepath.Join(dir, fmt.Sprintf("%x.answer", sha256.Sum256(fmt.Append(key, r.Fingerprint, r.Model.GetWindow())))),
		stateBytes: len(needs.Layers) * int(r.Model.GetHiddenSize()) * bfloat16.Size,
	}
	if s.load(needs) == nil {
		return s, nil
	}
	answer := &scorerv1.TokenLogprobsResponse{}
	if err := r.ask(ctx, request, func(part *scorerv1.TokenLogprobsResponse) { proto.Merge(answer, part) }); err != nil {
		return nil, err
	}
	if err := s.save(answer); err != nil {
		return nil, err
	}
	return s, s.load(needs)
}

func (s *Stored) save(answer *scorerv1.TokenLogprobsResponse) error {
	states := slices.Concat(answer.GetTokenStates()...)
	answer.TokenStates, answer.TokenIds = nil, nil // the ids would spell out the user's text
	encoded, err := proto.Marshal(answer)
	if err != nil {
		return err
	}
	header, err := binary.Append(nil, binary.LittleEndian, storedHeader{uint32(len(encoded)), crc32.ChecksumIEEE(encoded)})
	if err != nil {
		return err
	}
	return atomic.WriteFile(s.path, io.MultiReader(bytes.NewReader(header), bytes.NewReader(encoded), bytes.NewReader(states)))
}

func (s *Stored) load(needs Needs) error {
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	var header storedHeader
	if err := binary.Read(file, binary.LittleEndian, &header); err != nil {
		return err
	}
	encoded, err := io.ReadAll(io.LimitReader(file, int64(header.AnswerBytes)))
	answer := &scorerv1.TokenLogprobsResponse{}
	if err != nil || crc32.ChecksumIEEE(encoded) != header.Checksum || proto.Unmarshal(encoded, answer) != nil {
		return errors.Join(err, errDamaged)
	}

	s.Passages, s.Total, s.statesAt = nil, int(answer.GetTotalTokens()), int64(binary.Size(header)+len(encoded))
	s.all = Tokens{Logprobs: answer.GetLogprobs(), Entropies: answer.GetEntropies(), Variances: answer.GetVariances(), Ranks: answer.GetRanks(), layers: needs.Layers}
	cutter := cutter{pending: Tokens{layers: needs.Layers}}
	cutter.add(answer, func(p Passage) { s.Passages = append(s.Passages, p) })
	s.Scored = cutter.first
	if info, err := file.Stat(); err != nil || info.Size() != s.statesAt+int64(s.Scored*s.stateBytes) {
		return errors.Join(err, errDamaged)
	}
	return nil
}

var errDamaged = errors.New("a cached answer is damaged")

// Crop returns scored tokens [from, to), with their states.
func (s *Stored) Crop(from, to int) (Tokens, error) {
	tokens := s.all.slice(from, to)
	if s.stateBytes == 0 {
		return tokens, nil
	}
	file, err := os.Open(s.path)
	if err != nil {
		return tokens, err
	}
	defer file.Close()
	states := make([]byte, tokens.Count*s.stateBytes)
	_, err = file.ReadAt(states, s.statesAt+int64(from*s.stateBytes))
	tokens.states = slices.Collect(slices.Chunk(states, s.stateBytes))
	return tokens, err
}

// Replay calls each as Read would have.
func (s *Stored) Replay(each func(Passage)) error {
	all, err := s.Crop(0, s.Scored)
	if err != nil {
		return err
	}
	for _, p := range s.Passages {
		p.Tokens = all.slice(p.First, p.First+p.Count)
		each(p)
	}
	return nil
}
