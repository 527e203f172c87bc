package tokenizer

import "container/heap"

type pair struct{ left, right int32 }

type merge struct{ rank, result int32 }

// symbol is a token of a word that is being merged, in a linked list.
type symbol struct {
	id, offset, previous, next int32
}

// candidate is a merge of the symbol at left with the next one.
type candidate struct{ rank, left int32 }

// candidates is a heap, so that a word of a million letters is not quadratic.
type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c candidates) Less(i, j int) bool {
	return c[i].rank < c[j].rank || c[i].rank == c[j].rank && c[i].left < c[j].left
}
func (c *candidates) Push(x any) { *c = append(*c, x.(candidate)) }
func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

// encodeWord starts from the word's bytes and merges neighbours, lowest rank first.
func (e *encoder) encodeWord(word string, offset int) {
	if id, ok := e.words[word]; ok {
		e.emit(id, offset)
		return
	}
	e.symbols = e.symbols[:0]
	for i := range len(word) {
		// Hugging Face drops a byte that has no token.
		if id := e.bytes[word[i]]; id != absent {
			n := int32(len(e.symbols))
			e.symbols = append(e.symbols, symbol{id: id, offset: int32(i), previous: n - 1, next: n + 1})
		}
	}
	for i := range e.symbols {
		e.consider(int32(i))
	}

	for len(e.candidates) > 0 {
		c := heap.Pop(&e.candidates).(candidate)
		m, ok := e.mergeAt(c.left)
		if !ok || m.rank != c.rank {
			continue // one of the two has since merged with another
		}
		left := &e.symbols[c.left]
		right := &e.symbols[left.next]
		left.id, left.next, right.id = m.result, right.next, absent
		if int(left.next) < len(e.symbols) {
			e.symbols[left.next].previous = c.left
		}
		e.consider(left.previous)
		e.consider(c.left)
	}

	for _, s := range e.symbols {
		if s.id != absent {
			e.emit(uint32(s.id), offset+int(s.offset))
		}
	}
}

func (e *encoder) mergeAt(left int32) (merge, bool) {
	if left < 0 || int(e.symbols[left].next) >= len(e.symbols) {
		return merge{}, false
	}
	m, ok := e.merges[pair{e.symbols[left].id, e.symbols[e.symbols[left].next].id}]
	return m, ok
}

func (e *encoder) consider(left int32) {
	if m, ok := e.mergeAt(left); ok {
		heap.Push(&e.candidates, candidate{m.rank, left})
	}
}
