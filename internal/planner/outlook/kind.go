package outlook

import (
	"cmp"
	"math"
	"slices"
)

// maxSentBack keeps a trial from sending a card back for ever.
const maxSentBack = 0.9

// place is a leg of one of a kind's rounds.
type place struct{ round, leg int }

// kind holds the rounds of cards that are alike.
type kind struct {
	rounds []round
	// firsts and reworks are the starts of those rounds.
	firsts, reworks []place
	// places has the legs of each kind, shortest first.
	places [legKinds][]place
	// power says how work grows with effort: 1 is in proportion, and 0 is not at all.
	power float64
	// blur is how far a card may differ from the round that it draws, so that it can take longer than any has.
	blur float64
	// work and cost multiply those of a round, and sentBack is the chance of that at each review.
	work, cost, sentBack estimate
}

// estimate is a mean, with its standard error as a share of it.
type estimate struct{ mean, doubt float64 }

func (e estimate) draw(d *dice) float64 { return e.mean * d.factor(e.doubt) }

// kindOf learns from rounds, of which one at least is a first. underWay are the seconds of work so far of the cards in progress.
func kindOf(rounds []round, underWay []float64) *kind {
	k := &kind{rounds: slices.Clone(rounds), power: fitPower(rounds)}
	var work, cost, verdicts []float64
	for i, r := range rounds {
		for n, l := range r.legs {
			k.places[l.kind] = append(k.places[l.kind], place{i, n})
		}
		size := math.Pow(r.effort, k.power)
		if k.rounds[i].effort = size; r.rework {
			k.reworks = append(k.reworks, place{round: i})
		} else {
			k.firsts = append(k.firsts, place{round: i})
			work, cost = append(work, r.sum(workOf)/size), append(cost, r.sum(usdOf)/size)
		}
		if r.sentBack {
			verdicts = append(verdicts, 1)
		} else if r.review() >= 0 {
			verdicts = append(verdicts, 0)
		}
	}
	if k.reworks == nil {
		k.reworks = k.firsts
	}
	for _, places := range k.places {
		slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(k.leg(a).seconds, k.leg(b).seconds) })
	}
	k.work, k.cost = estimate{k.stretch(underWay), doubtOf(work)}, estimate{1, doubtOf(cost)}
	k.blur = blurOf(work)
	if share, standardError := meanAndError(verdicts); share > 0 {
		k.sentBack = estimate{share, standardError / share}
	}
	return k
}

// stretch makes up for the long cards, which are the likelier to be still in progress. One that has lain there for longer
// than any that ended counts as the longest of those.
func (k *kind) stretch(underWay []float64) float64 {
	var ended, longest, open float64
	for _, at := range k.places[working] {
		longest = k.leg(at).seconds
		ended += longest
	}
	if ended == 0 {
		return 1
	}
	for _, seconds := range underWay {
		open += min(seconds, longest)
	}
	return 1 + open/ended
}

func (k *kind) leg(at place) leg { return k.rounds[at.round].legs[at.leg] }

// longerThan returns the legs of a kind that lasted at least some seconds.
func (k *kind) longerThan(of legKind, seconds float64) []place {
	first, _ := slices.BinarySearchFunc(k.places[of], seconds, func(at place, seconds float64) int { return cmp.Compare(k.leg(at).seconds, seconds) })
	return k.places[of][first:]
}

// fitPower fits a line to the logarithms of effort and work. Effort is taken at its word, as far as the rounds do not show otherwise.
func fitPower(rounds []round) float64 {
	var n, x, y, xx, xy float64
	for _, r := range rounds {
		if work := r.sum(workOf); work > 0 && !r.rework {
			effort, took := math.Log(r.effort), math.Log(work)
			n, x, y, xx, xy = n+1, x+effort, y+took, xx+effort*effort, xy+effort*took
		}
	}
	const trust = 3 // as much as some ten cards of mixed efforts would say
	n = max(n, 1)
	return min(1, max(0, (xy-x*y/n+trust)/(xx-x*x/n+trust)))
}
