package preset

import (
	"cmp"
	"math"

	"github.com/planboard-dev/planboard/wire"
)

func (t *Transcript) count(input, cached, output int64) {
	t.usage.InputTokens += max(input, 0)
	t.usage.CachedTokens += max(cached, 0)
	t.usage.OutputTokens += max(output, 0)
}

// charge adds to the cost. A program that does not know a model's price says 0, so that stays unknown.
func (t *Transcript) charge(usd float64) {
	if usd > 0 {
		t.usage = sum(t.usage, wire.Usage{CostUSD: &usd})
	}
}

// settle takes a program's figures for its whole session, in place of the turn's running count. They include what an
// interrupted turn left unsaid.
func (t *Transcript) settle(whole wire.Usage) {
	t.unsettled = false
	if whole.InputTokens == 0 && dollars(whole) == 0 { // no request was answered, or it has lost count
		t.usage.Incomplete = t.usage.Incomplete || t.usage.InputTokens > 0
		return
	}
	earlier, seen := t.session.total, t.usage
	t.usage = wire.Usage{
		InputTokens:  max(thisTurn(whole.InputTokens, earlier.InputTokens), seen.InputTokens),
		OutputTokens: max(thisTurn(whole.OutputTokens, earlier.OutputTokens), seen.OutputTokens),
		CachedTokens: max(thisTurn(whole.CachedTokens, earlier.CachedTokens), seen.CachedTokens),
		Model:        seen.Model,
		Incomplete:   seen.Incomplete,
	}
	t.charge(thisTurn(dollars(whole), dollars(earlier)))
	t.session.reported, t.session.earlierTurns.Incomplete = &whole, false
}

func (t *Transcript) turnUsage() wire.Usage { return sum(t.usage, wire.Usage{Incomplete: t.unsettled}) }

func (t *Transcript) sessionUsage() wire.Usage {
	if reported := t.session.reported; reported != nil && !t.unsettled {
		return *reported
	}
	return sum(t.session.total, t.usage)
}

// thisTurn returns what is left of a figure for the whole session. One that has fallen was counted afresh.
func thisTurn[N int64 | float64](whole, earlier N) N {
	if whole < earlier {
		return whole
	}
	return whole - earlier
}

func dollars(usage wire.Usage) float64 { return *cmp.Or(usage.CostUSD, new(0.0)) }

// sum rounds money to a billionth of a dollar, which drops the errors of binary fractions.
func sum(a, b wire.Usage) wire.Usage {
	a.InputTokens += b.InputTokens
	a.OutputTokens += b.OutputTokens
	a.CachedTokens += b.CachedTokens
	a.Model = cmp.Or(b.Model, a.Model)
	a.Incomplete = a.Incomplete || b.Incomplete
	if b.CostUSD != nil {
		a.CostUSD = new(math.Round((dollars(a)+dollars(b))*1e9) / 1e9)
	}
	return a
}
