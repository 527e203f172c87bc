// Package admission bounds the work that a service takes on, and says how its callers cope with a refusal.
package admission

import (
	"sync/atomic"
	"time"

	"github.com/inktrace/inktrace/internal/wire"
)

// retryAfter is the hint that comes with a refusal.
const retryAfter = time.Second

// Gate lets work in up to a total size, and refuses the rest at once.
type Gate struct {
	limit   int64
	refusal error
	used    atomic.Int64
}

// NewGate returns a gate. unit says what its limit counts, for people.
func NewGate(service string, limit int, unit string) *Gate {
	return &Gate{limit: int64(limit), refusal: wire.RetryErrorf(wire.Overloaded, retryAfter, "the %s is at its limit of %d %s; try again shortly", service, limit, unit)}
}

// Used returns the size of the work that is in.
func (g *Gate) Used() int64 { return g.used.Load() }

// Ticket holds room in a gate until it is released.
type Ticket struct {
	gate *Gate
	size int64
}

// Enter returns a ticket or a refusal. Work of any size gets into an empty gate.
func (g *Gate) Enter(size int) (*Ticket, error) {
	t := &Ticket{gate: g}
	return t, t.Resize(size)
}

// Resize changes the ticket's size, or leaves it as it is and returns a refusal.
func (t *Ticket) Resize(size int) error {
	growth := int64(size) - t.size
	for {
		used := t.gate.used.Load()
		if growth > 0 && used > t.size && used+growth > t.gate.limit {
			return t.gate.refusal
		}
		if t.gate.used.CompareAndSwap(used, used+growth) {
			t.size += growth
			return nil
		}
	}
}

// Release gives the room back.
func (t *Ticket) Release() { _ = t.Resize(0) } // shrinking cannot fail
