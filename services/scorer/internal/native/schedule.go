package native

import "sync"

// schedule hands out the stages of a pass's blocks. There is no barrier between
// stages, so a worker that finishes early goes on to the next.
type schedule struct {
	stages int

	mu       sync.Mutex // guards next and finished
	progress sync.Cond
	next     int
	finished []int // for each block, how many stages are done
}

func newSchedule(stages, blocks int) *schedule {
	s := &schedule{stages: stages, finished: make([]int, blocks)}
	s.progress.L = &s.mu
	return s
}

// tasks yields one worker's share of the work, each task once it may run.
func (s *schedule) tasks(yield func(stage, block int) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for more := true; more && s.next < s.stages*len(s.finished); {
		stage, block := s.next/len(s.finished), s.next%len(s.finished)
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
