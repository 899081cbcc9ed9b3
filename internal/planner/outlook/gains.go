package outlook

import (
	"cmp"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

const (
	// gainsWork bounds the jobs that are played for all gains together.
	gainsWork                    = 200_000
	minGainTrials, maxGainTrials = 20, 200
	leastGain                    = 60
)

// gains plays the first trials again for each waiting review or question, with that one settled at once. It keeps those
// whose gain stands clear of chance. In a large plan it tries those that the most cards wait for.
func (m *model) gains(seed uint64, plain []result) []wire.Gain {
	waiting := m.waitingForPeople()
	gains := []wire.Gain{}
	if len(waiting) == 0 {
		return gains
	}
	trials := min(max(gainsWork/len(m.jobs)/len(waiting), minGainTrials), maxGainTrials, len(plain))
	for _, j := range waiting[:min(len(waiting), max(1, gainsWork/len(m.jobs)/trials))] {
		saved := make([]float64, trials)
		for n, r := range m.play(seed, trials, j) {
			saved[n] = plain[n].finish - r.finish
		}
		if mean, doubt := meanAndError(saved); mean >= leastGain && mean > 2*doubt {
			gain := wire.Gain{TaskName: m.Cards[m.jobs[j].card].TaskName, Kind: wire.InboxReview, Seconds: int64(mean)}
			if m.jobs[j].doing == asking {
				gain.Kind = wire.InboxQuestion
			}
			gains = append(gains, gain)
		}
	}
	slices.SortStableFunc(gains, func(a, b wire.Gain) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return gains
}

// waitingForPeople returns the jobs in review or with a question, those with the longest chain behind them first.
func (m *model) waitingForPeople() (waiting []int) {
	behind := make([]int, len(m.Cards))
	for _, i := range slices.Backward(m.order) {
		for _, need := range m.needs[i] {
			behind[need] = max(behind[need], behind[i]+1)
		}
	}
	for j, job := range m.jobs {
		if job.underWay && (job.doing == inReview || job.doing == asking) {
			waiting = append(waiting, j)
		}
	}
	slices.SortStableFunc(waiting, func(a, b int) int { return cmp.Compare(behind[m.jobs[b].card], behind[m.jobs[a].card]) })
	return waiting
}
