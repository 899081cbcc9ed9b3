package outlook

import (
	"math"
	"math/rand/v2"
	"slices"
)

// dice are random numbers that cost nothing to start. Each card and each desk of a trial has its own, so two trials that
// differ in one thing draw the same for the rest.
type dice struct{ source rand.PCG }

func diceFor(seed uint64, stream int) (d dice) {
	const golden = 0x9e3779b97f4a7c15
	d.source.Seed(seed*golden, uint64(stream+1)*golden)
	return d
}

// share is from 0 up to 1.
func (d *dice) share() float64 { return float64(d.source.Uint64()>>11) / (1 << 53) }

func (d *dice) below(n int) int { return int(d.share() * float64(n)) }

// factor is a multiplier around 1, whose logarithm has the standard deviation doubt.
func (d *dice) factor(doubt float64) float64 {
	return math.Exp(doubt * math.Sqrt2 * math.Erfinv(2*d.share()-1))
}

// outlast returns how much longer something goes on that has outlasted nearly all its examples: as long again, on average.
func (d *dice) outlast(elapsed float64) float64 { return -elapsed * math.Log(1-d.share()) }

// remainder draws how much longer something goes on, from the sorted lengths of its examples.
func (d *dice) remainder(sorted []float64, elapsed float64) float64 {
	first, _ := slices.BinarySearch(sorted, elapsed)
	if i := first + d.below(len(sorted)-first+1); i < len(sorted) {
		return sorted[i] - elapsed
	}
	return d.outlast(elapsed)
}

// doubtOf returns the standard error of a series' mean, as a share of that mean. Busy and quiet spells make it larger
// than single values suggest, so it is also taken from the means of stretches.
func doubtOf(series []float64) float64 {
	const stretches = 6
	// Times and costs have long tails. A sample that has missed those is both low and too sure of itself.
	const skew = 1.3
	mean, doubt := meanAndError(series)
	if mean <= 0 {
		return 0
	}
	if n := len(series); n >= 2*stretches {
		means := make([]float64, stretches)
		for i := range means {
			means[i], _ = meanAndError(series[i*n/stretches : (i+1)*n/stretches])
		}
		_, ofStretches := meanAndError(means)
		doubt = max(doubt, ofStretches)
	}
	// A handful of values may happen to agree.
	const usualSpread = 0.7
	least := usualSpread * math.Sqrt(max(0, 1/float64(len(series))-1.0/MinSamples))
	return max(least, skew*doubt/mean)
}

func meanAndError(values []float64) (mean, standardError float64) {
	n, squares := float64(len(values)), 0.0
	for _, v := range values {
		mean += v / n
	}
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	return mean, math.Sqrt(squares / max(1, n*(n-1)))
}

// series deals measured values out in short runs, so that spells stay together.
type series struct {
	values []float64
	next   int
}

func (s *series) draw(d *dice) float64 {
	const meanRun = 10
	if len(s.values) == 0 {
		return 0
	}
	if jump := d.below(meanRun) == 0; jump || s.next == 0 {
		s.next = 1 + d.below(len(s.values))
	}
	s.next++
	return s.values[s.next%len(s.values)]
}

// blurOf returns the width of a kernel for the logarithms of some values, by Silverman's rule.
func blurOf(values []float64) float64 {
	var logs []float64
	for _, v := range values {
		if v > 0 {
			logs = append(logs, math.Log(v))
		}
	}
	_, standardError := meanAndError(logs)
	n := float64(max(1, len(logs)))
	return min(1, 1.06*standardError*math.Sqrt(n)*math.Pow(n, -0.2))
}
