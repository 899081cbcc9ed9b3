package wire

import "time"

// Cost is what some runs have cost. It counts those that call a model: work, reviews and answers, open or ended.
type Cost struct {
	CostUSD    *float64 `json:"cost_usd" doc:"null if no run's cost is known."`
	Tokens     int64    `json:"tokens" doc:"Input and output."`
	Runs       int      `json:"runs"`
	Unpriced   int      `json:"unpriced" doc:"Runs whose cost is unknown, and is not in cost_usd."`
	Estimated  int      `json:"estimated" doc:"Runs whose cost is in cost_usd as an estimate, from their tokens and the server's prices."`
	Incomplete int      `json:"incomplete" doc:"Runs that may have used more than they reported."`
}

// MayBeMore reports whether CostUSD is only a lower bound.
func (c Cost) MayBeMore() bool { return c.Unpriced > 0 || c.Incomplete > 0 }

// Cost returns that of the one run.
func (u Usage) Cost() Cost {
	return Cost{
		CostUSD: u.CostUSD, Tokens: u.InputTokens + u.OutputTokens, Runs: 1,
		Unpriced: oneIf(u.CostUSD == nil), Estimated: oneIf(u.Estimated), Incomplete: oneIf(u.Incomplete),
	}
}

// Cost returns that of the digest's runs. With none priced, it is unknown.
func (d Digest) Cost() Cost {
	s := d.Spent
	cost := Cost{Tokens: s.Tokens, Runs: d.Runs, Unpriced: s.Unpriced, Estimated: s.Estimated, Incomplete: s.Incomplete}
	if s.Unpriced < d.Runs {
		cost.CostUSD = &s.CostUSD
	}
	return cost
}

// Cost returns the same sums, without tokens.
func (f FeatureCost) Cost() Cost {
	return Cost{CostUSD: f.USD, Runs: f.Runs, Unpriced: f.Unpriced, Estimated: f.Estimated, Incomplete: oneIf(f.Incomplete)}
}

// Cost returns that of all the agent's runs, without tokens.
func (r WorkRecord) Cost() Cost {
	return Cost{CostUSD: r.CostUSD, Runs: r.Runs, Unpriced: r.Unpriced, Estimated: r.Estimated, Incomplete: r.Incomplete}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// CostGrouping is what a plan's costs are totalled by.
type CostGrouping string

// The groupings.
const (
	CostsByTask      CostGrouping = "task"
	CostsByParent    CostGrouping = "parent"
	CostsByDoc       CostGrouping = "doc"
	CostsByLabel     CostGrouping = "label"
	CostsByMilestone CostGrouping = "milestone"
	CostsByAgent     CostGrouping = "agent"
	CostsByModel     CostGrouping = "model"
	CostsByDay       CostGrouping = "day"
)

// CostGroupings lists every grouping.
var CostGroupings = []CostGrouping{CostsByTask, CostsByParent, CostsByDoc, CostsByLabel, CostsByMilestone, CostsByAgent, CostsByModel, CostsByDay}

// CostQuery asks for a plan's costs.
type CostQuery struct {
	By    CostGrouping `query:"by" doc:"task (the default), parent, doc, label, milestone, agent, model or day."`
	Since string       `query:"since" doc:"Only the runs that started since: a date, a time in RFC 3339, or how long ago, such as 7d. All by default."`
}

// Costs is a page of a plan's costs: the dearest first, or by day the newest.
type Costs struct {
	Items  []CostGroup `json:"items"`
	Next   string      `json:"next,omitempty" doc:"The cursor of the next page; absent on the last."`
	Total  Cost        `json:"total" doc:"Of all pages. It has each run once, although a run is in the group of each label and of each parent above it."`
	Wasted Cost        `json:"wasted" doc:"The part of the total that went on runs that failed."`
}

// CostGroup is the runs that have one key.
type CostGroup struct {
	Key    string `json:"key" doc:"An id for a task, a parent or a milestone, a UTC date for a day, and else a name. Empty for the runs that have none."`
	Name   string `json:"name" doc:"A title, a milestone's name, or else the key."`
	Number int    `json:"number,omitempty" doc:"Of a task or a parent."`
	Cost
	Wasted Cost `json:"wasted" doc:"Of those of its runs that failed."`
}

// Price is what a model's tokens cost, in US dollars for a million.
type Price struct {
	Model     string    `json:"model"`
	InputUSD  float64   `json:"input_usd"`
	OutputUSD float64   `json:"output_usd"`
	CachedUSD *float64  `json:"cached_usd" doc:"null if cached tokens cost as other input does."`
	UpdatedBy string    `json:"updated_by"`
	UpdatedAt time.Time `json:"updated_at"`
}

// PriceFields set a model's price, in US dollars for a million tokens.
type PriceFields struct {
	InputUSD  Optional[float64] `json:"input_usd,omitzero" doc:"Required."`
	OutputUSD Optional[float64] `json:"output_usd,omitzero" doc:"Required."`
	CachedUSD Optional[float64] `json:"cached_usd,omitzero" doc:"For input that was read from the cache. By default it costs as other input does."`
}
