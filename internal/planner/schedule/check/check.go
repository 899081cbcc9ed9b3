// Package check says whether a schedule keeps its problem's rules. It shares no code with the search, and
// prefers being plain to being quick.
package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/planboard-dev/planboard/internal/planner/schedule"
)

const tolerance = 1e-6

// Schedule returns the first rule that s breaks, or nil.
func Schedule(p schedule.Problem, s schedule.Schedule) error {
	if len(s.Placements) != len(p.Jobs) {
		return fmt.Errorf("%d jobs have %d placements", len(p.Jobs), len(s.Placements))
	}
	byAgent, byResource := make([][]schedule.Placement, len(p.Slots)), make([][]schedule.Placement, len(p.Units))
	var last float64
	for j, job := range p.Jobs {
		at := s.Placements[j]
		switch {
		case !slices.Contains(job.Agents, at.Agent):
			return fmt.Errorf("agent %d may not do job %d", at.Agent, j)
		case at.Start < 0, job.Started && at.Start != 0, math.Abs(at.End-at.Start-job.Effort) > tolerance:
			return fmt.Errorf("job %d, of effort %v, runs from %v to %v", j, job.Effort, at.Start, at.End)
		}
		for _, first := range job.After {
			if s.Placements[first].End > at.Start {
				return fmt.Errorf("job %d starts before job %d ends", j, first)
			}
		}
		byAgent[at.Agent], last = append(byAgent[at.Agent], at), max(last, at.End)
		for _, r := range job.Resources {
			byResource[r] = append(byResource[r], at)
		}
	}
	if s.Makespan != last || s.LowerBound > last {
		return fmt.Errorf("the last job ends at %v, the makespan is %v, and the lower bound %v", last, s.Makespan, s.LowerBound)
	}
	if err := within("agent", byAgent, p.Slots); err != nil {
		return err
	}
	if err := within("resource", byResource, p.Units); err != nil {
		return err
	}
	return criticalPath(p, s)
}

func within(what string, uses [][]schedule.Placement, room []int) error {
	for i, placements := range uses {
		for _, one := range placements {
			atOnce := 0
			for _, other := range placements {
				if other.Start <= one.Start && one.Start < other.End {
					atOnce++
				}
			}
			if atOnce > room[i] {
				return fmt.Errorf("%s %d has %d jobs at %v, and room for %d", what, i, atOnce, one.Start, room[i])
			}
		}
	}
	return nil
}

func criticalPath(p schedule.Problem, s schedule.Schedule) error {
	var now float64
	for i, j := range s.CriticalPath {
		if s.Placements[j].Start != now {
			return fmt.Errorf("the critical path has a gap before job %d", j)
		}
		if now = s.Placements[j].End; i == 0 {
			continue
		}
		before := s.CriticalPath[i-1]
		shares := slices.ContainsFunc(p.Jobs[j].Resources, func(r int) bool { return slices.Contains(p.Jobs[before].Resources, r) })
		if !shares && s.Placements[before].Agent != s.Placements[j].Agent && !slices.Contains(p.Jobs[j].After, before) {
			return fmt.Errorf("on the critical path, job %d has no reason to wait for job %d", j, before)
		}
	}
	if now != s.Makespan {
		return fmt.Errorf("the critical path ends at %v, not at %v", now, s.Makespan)
	}
	return nil
}
