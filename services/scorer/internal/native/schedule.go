package native

import "sync"

// schedule hands out the stages of a pass's blocks. There is no barrier between
// stages, so a worker that finishes early goes on to the next.
type schedule struct {
	stages int
	// pause is asked between stages whether to hand out no more for now.
	pause func() bool

	mu       sync.Mutex // guards the rest
	progress sync.Cond
	next     int
	resumed  int // the value of next at which work last began
	paused   bool
	finished []int // for each block, how many stages are done
}

func newSchedule(stages, blocks int, pause func() bool) *schedule {
	s := &schedule{stages: stages, pause: pause, finished: make([]int, blocks)}
	s.progress.L = &s.mu
	return s
}

// tasks yields one worker's share of the work, each task once it may run.
func (s *schedule) tasks(yield func(stage, block int) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for more := true; more && s.next < s.stages*len(s.finished); {
		stage, block := s.next/len(s.finished), s.next%len(s.finished)
		if s.paused = s.paused || block == 0 && s.next > s.resumed && s.pause(); s.paused {
			return
		}
		s.next++
		for !s.ready(stage, block) {
			s.progress.Wait()
		}
		s.mu.Unlock()
		more = yield(stage, block)
		s.mu.Lock()
		s.finished[block]++
		s.progress.Broadcast()
	}
}

// resume reports whether the workers stopped for a pause, and ends it.
func (s *schedule) resume() (paused bool) {
	paused, s.paused, s.resumed = s.paused, false, s.next
	return paused
}

// ready reports whether a stage may run. It reads the keys that earlier blocks
// made in the stage before, and overwrites those that later blocks read two
// stages before.
func (s *schedule) ready(stage, block int) bool {
	for other, finished := range s.finished {
		if finished < stage-1 || other <= block && finished < stage {
			return false
		}
	}
	return true
}
