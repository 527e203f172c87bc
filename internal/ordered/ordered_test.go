package ordered

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestMapKeepsOrderAndReadsOnlyALittleAhead(t *testing.T) {
	for size, mostAhead := range map[int]int64{1: 2000, 1 << 30: 3} {
		synctest.Test(t, func(t *testing.T) {
			var read atomic.Int64
			endless := func(yield func(int64) bool) {
				for yield(read.Add(1)) {
				}
			}
			want := int64(1)
			for got := range Map(t.Context(), endless, func(int64) int { return size }, func(_ context.Context, i int64) int64 {
				time.Sleep(time.Duration(i * 7919 % 100))
				return i
			}) {
				if ahead := read.Load() - got; got != want || ahead > mostAhead {
					t.Fatalf("got %d, want %d, with %d read ahead", got, want, ahead)
				}
				if want++; want > 5000 {
					break
				}
			}
			time.Sleep(time.Second) // the bubble fails if any goroutine outlasts this
		})
	}
}
