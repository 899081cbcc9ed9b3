package say

import (
	"github.com/planboard-dev/planboard/wire"
)

// Cost never shows an unknown cost as none, a lower bound as the whole, or an estimate as a bill. It is "" if no run has
// called a model.
func Cost(cost wire.Cost) string {
	switch {
	case cost.Runs == 0:
		return ""
	case cost.CostUSD == nil:
		return "unknown"
	}
	return AtLeast(Dollars(*cost.CostUSD), cost.MayBeMore()) + Estimate(cost)
}

// CostInFull is Cost, and how many runs it leaves out.
func CostInFull(cost wire.Cost) string {
	if cost.CostUSD == nil || cost.Unpriced == 0 {
		return Cost(cost)
	}
	return Cost(cost) + ", with " + Count(cost.Unpriced, "run") + " of unknown cost"
}

// ShortCost is Cost in signs, for a card or a chart. It is "" if the cost is unknown.
func ShortCost(cost wire.Cost) string {
	if cost.CostUSD == nil {
		return ""
	}
	short := Dollars(*cost.CostUSD)
	switch {
	case cost.MayBeMore() && short == underACent:
		short = "> $0"
	case cost.MayBeMore():
		short = "≥ " + short
	}
	if cost.Estimated > 0 {
		return short + " est."
	}
	return short
}

// Estimate is the mark that follows a figure which rests on those runs, or "".
func Estimate(cost wire.Cost) string {
	switch {
	case cost.Estimated == 0:
		return ""
	case cost.Estimated < cost.Runs-cost.Unpriced:
		return " (partly estimated)"
	}
	return " (estimated)"
}

// Spent is what counts against a daily cap. Runs of unknown cost do not.
func Spent(spent wire.Spent) string {
	words := AtLeast(Dollars(spent.CostUSD), spent.Incomplete > 0)
	if spent.Estimated > 0 {
		return words + " (with estimates)"
	}
	return words
}

// CostKey names a group of costs for a person.
func CostKey(by wire.CostGrouping, group wire.CostGroup) string {
	switch {
	case group.Key != "":
		return group.Name
	case by == wire.CostsByDoc:
		return "No document"
	case by == wire.CostsByModel:
		return "No model named"
	}
	return "No " + string(by)
}
