package acp

import (
	"cmp"
	"math"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/planboard-dev/planboard/wire"
)

// Meter adds up what one run uses of a session, which may be older than the run.
type Meter struct {
	mu    sync.Mutex
	usage wire.Usage
	// total is the session's cost in dollars, as the agent last gave it.
	total float64
	// working is false until the run's first prompt. Any cost before that is history.
	working bool
	// inTurn means that tokens are being used which the agent has yet to give.
	inTurn bool
	// currency is one that is not dollars, if the agent has used one.
	currency string
}

// Resume says what the session had used before this run.
func (m *Meter) Resume(earlier wire.Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.total = *cmp.Or(earlier.CostUSD, new(0.0))
}

// Usage returns the run's own share.
func (m *Meter) Usage() wire.Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	usage := m.usage
	usage.Incomplete = usage.Incomplete || m.inTurn
	return usage
}

// Session returns what a later run must pass to Resume.
func (m *Meter) Session() wire.Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	return wire.Usage{CostUSD: new(m.total)}
}

// OtherCurrency returns the currency of a cost that was not counted, or "".
func (m *Meter) OtherCurrency() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.currency
}

// start begins a turn. model is the one that the agent says it has, or "".
func (m *Meter) start(model string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.working, m.inTurn, m.usage.Model = true, true, model
}

// endTurn says whether all of the turn's tokens have been counted.
func (m *Meter) endTurn(whole bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inTurn, m.usage.Incomplete = false, m.usage.Incomplete || !whole
}

// charge takes the session's cost so far. An agent that does not know its model's price says 0, so that stays unknown.
func (m *Meter) charge(cost *sdk.Cost) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case cost == nil || cost.Amount <= 0:
		return
	case !strings.EqualFold(cost.Currency, "USD"):
		m.currency = cost.Currency
		return
	case !m.working:
		m.total = max(m.total, cost.Amount)
		return
	case cost.Amount < m.total: // the agent has started its count again
		m.total = 0
	}
	spent := *cmp.Or(m.usage.CostUSD, new(0.0)) + cost.Amount - m.total
	m.usage.CostUSD, m.total = new(math.Round(spent*1e9)/1e9), cost.Amount
}

// count takes the tokens of a turn. The size of the context, which an update also gives, is not tokens spent.
func (m *Meter) count(turn *sdk.Usage) {
	if turn == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	// Agents differ on whether input includes the cache and output the thoughts, but the total has each token once.
	output := max(turn.OutputTokens, 0)
	m.usage.OutputTokens += output
	m.usage.InputTokens += max(turn.TotalTokens-output, turn.InputTokens, 0)
	if cached := turn.CachedReadTokens; cached != nil {
		m.usage.CachedTokens += max(*cached, 0)
	}
}
