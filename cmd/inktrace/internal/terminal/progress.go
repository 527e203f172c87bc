package terminal

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// IsTerminal reports whether a person is at the other end of file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Progress shows the stages of long work on standard error: as a bar on a
// terminal, and elsewhere as a line for every tenth.
type Progress struct {
	// Verb comes before the name of each stage.
	Verb string
	// Bytes is set if the work is counted in bytes.
	Bytes bool

	stage  string
	bar    *progressbar.ProgressBar
	tenths int64
}

// Update says how far a stage has come. Calls must not overlap.
func (p *Progress) Update(stage string, done, total int64) {
	if stage != p.stage {
		p.stage, p.tenths, p.bar = stage, -1, nil
	}
	if !IsTerminal(os.Stderr) {
		if tenths := 10 * done / total; tenths > p.tenths {
			p.tenths = tenths
			fmt.Fprintf(os.Stderr, "%s%s: %d%%\n", p.Verb, stage, 100*done/total)
		}
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(p.Verb+stage), progressbar.OptionSetWidth(20),
			progressbar.OptionShowBytes(p.Bytes), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(),
			progressbar.OptionThrottle(100*time.Millisecond))
	}
	_ = p.bar.Set64(done)
}

// Counter shows on a terminal how many texts are done, when their total is not
// known. It stays out of sight while results come quickly.
type Counter struct {
	mu     sync.Mutex // guards the fields, and the terminal
	done   int
	shown  bool
	ticker *time.Timer
}

// StartCounter starts counting.
func StartCounter() *Counter {
	c, start := &Counter{}, time.Now()
	if !IsTerminal(os.Stderr) {
		return c
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ticker = time.AfterFunc(2*time.Second, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.ticker != nil {
			fmt.Fprintf(os.Stderr, "\rscoring: %d done, %v ", c.done, time.Since(start).Round(time.Second))
			c.shown = true
			c.ticker.Reset(time.Second)
		}
	})
	return c
}

// Add counts one text, and runs its printing with the counter out of the way.
func (c *Counter) Add(printing func() error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.done++
	if c.shown && IsTerminal(os.Stdout) {
		c.erase()
	}
	return printing()
}

// Stop removes the counter.
func (c *Counter) Stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ticker = nil
	c.erase()
}

func (c *Counter) erase() {
	if c.shown {
		fmt.Fprintf(os.Stderr, "\r%50s\r", "")
		c.shown = false
	}
}
