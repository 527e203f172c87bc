package main

import (
	"errors"
	"fmt"
)

// shard is every count-th text, from the one at index. The zero value is all of them.
type shard struct{ index, count int }

func (s *shard) UnmarshalText(text []byte) error {
	if _, err := fmt.Sscanf(string(text)+"\n", "%d/%d\n", &s.index, &s.count); err != nil || s.index < 0 || s.index >= s.count {
		return errors.New("it must be I/N, with I from 0 to N-1, such as 0/4")
	}
	return nil
}

func (s shard) has(position int) bool { return s.count == 0 || position%s.count == s.index }
