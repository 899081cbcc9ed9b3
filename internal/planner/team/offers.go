package team

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const maxAnswers = 100

// checkFree accepts a task that can change hands.
func checkFree(task wire.Task) error {
	switch {
	case task.Archived:
		return fault.Conflict("task_archived", "task #%d is archived; restore it first", task.Number)
	case task.State == wire.StateDone:
		return fault.Conflict("task_done", "task #%d is done", task.Number)
	case task.Run != nil:
		return fault.Conflict("already_claimed", "%s is working on task #%d; end that run first", task.Run.Agent, task.Number)
	}
	return nil
}

func checkCapable(tx *journal.Tx, name string, task wire.Task) error {
	var has pq.StringArray
	if _, err := tx.Find(&has, `SELECT capabilities FROM agents WHERE name = $1`, name); err != nil {
		return err
	}
	if lacks := board.Lacking(has, task.Capabilities); len(lacks) > 0 {
		return fault.Conflict("missing_capabilities", "%s lacks %s, which task #%d needs; register it with that capability if it has it",
			name, strings.Join(lacks, ", "), task.Number)
	}
	return nil
}

func assign(tx *journal.Tx, task wire.Task, name string) error {
	_, err := tasks.Amend(tx, []wire.Amendment{{TaskID: task.ID, Assignee: &name}}, nil)
	return err
}

// offer offers a task to one agent or, in an auction, to all.
func (m *sending) offer() error {
	task, err := m.task()
	if err := cmp.Or(input.CheckFilled("task_id", m.TaskID), err, checkFree(task)); err != nil {
		return err
	}
	if task.Assignee != "" && task.Assignee != m.From && !m.tx.By.Trusted() {
		return fault.Forbidden("forbidden", "task #%d is %s's; only they, a person or an admin may offer it", task.Number, task.Assignee)
	}
	var other string
	if taken, err := m.tx.Find(&other, `SELECT id FROM negotiations WHERE plan_id = $1 AND live AND body ->> 'task_id' = $2`, task.PlanID, task.ID); taken || err != nil {
		return cmp.Or[error](err, fault.Conflict("already_offered", "task #%d is on offer already, in %s; close that first", task.Number, other))
	}
	kind, how := wire.AnAuction, "for bids; the highest wins"
	if m.To != "" {
		kind, how, err = wire.AnOffer, "to "+m.To, checkCapable(m.tx, m.To, task)
	}
	if err := cmp.Or(err, m.open(kind)); err != nil {
		return err
	}
	m.in.TaskID, m.in.Borrowed, m.in.Owner = task.ID, task.Assignee == "", cmp.Or(task.Assignee, m.From)
	m.say("offers #%d %s %s", task.Number, say.Quote(task.Title), how)
	if err := assign(m.tx, task, m.in.Owner); err != nil {
		return err
	}
	return m.in.store(m.tx)
}

// offered returns the task on offer, or why it can no longer be had.
func (n *negotiation) offered(tx *journal.Tx) (wire.Task, error) {
	task, err := tasks.Load(tx, n.TaskID)
	if err = cmp.Or(err, checkFree(task)); err == nil && task.Assignee != n.Owner {
		err = fault.Conflict("assigned_elsewhere", "task #%d has changed hands since it was offered", task.Number)
	}
	return task, err
}

func (n *negotiation) giveBack(tx *journal.Tx) error {
	task, err := tasks.Load(tx, n.TaskID)
	if err != nil || task.Assignee != n.Owner || checkFree(task) != nil {
		return err
	}
	return assign(tx, task, "")
}

// bid answers an offer, or bids in an auction. A later bid takes the place of the bidder's earlier one.
func (m *sending) bid() error {
	n := m.in
	switch {
	case n.Kind != wire.AnOffer && n.Kind != wire.AnAuction:
		return fault.Invalid("reply_to", "invalid_value", "is a %s; a task_bid answers an offer or an auction", n.Kind)
	case n.Kind == wire.AnOffer && n.To != m.From:
		return fault.Forbidden("forbidden", "the offer is to %s, and only they may answer it", n.To)
	case n.Kind == wire.AnOffer && m.Accept == nil:
		return fault.Invalid("accept", "required", "is required to answer an offer; send true or false")
	case n.Kind == wire.AnAuction && m.Bid == nil:
		return fault.Invalid("bid", "required", "is required in an auction; send a number, and the highest wins")
	}
	if err := n.checkLive(m.tx.Now); err != nil {
		return err
	}
	if m.Bid != nil {
		if _, err := input.Within[float64]("bid", -board.MaxMagnitude, board.MaxMagnitude)(*m.Bid); err != nil {
			return err
		}
	}
	if m.To = n.From; n.Kind == wire.AnOffer && !*m.Accept {
		n.Answers = []wire.Answer{{From: m.From}}
		m.say("declines")
		return n.end(m.tx, wire.NegotiationDeclined, m.From+" declined")
	}
	task, err := n.offered(m.tx)
	if err := cmp.Or(err, checkCapable(m.tx, m.From, task)); err != nil {
		return err
	}
	n.Answers = append(slices.DeleteFunc(n.Answers, func(a wire.Answer) bool { return a.From == m.From }), wire.Answer{From: m.From, Accept: true, Bid: m.Bid})
	if len(n.Answers) > maxAnswers {
		return fault.Conflict("too_many", "the auction has %d bidders already", maxAnswers)
	}
	if n.Kind == wire.AnAuction {
		m.say("bids %v for #%d", *m.Bid, task.Number)
		return n.store(m.tx)
	}
	m.say("accepts #%d", task.Number)
	if err := n.award(m.tx, task, m.From, "you accepted "+n.From+"'s offer"); err != nil {
		return err
	}
	return n.end(m.tx, wire.NegotiationAccepted, m.From+" accepted")
}

func (n *negotiation) award(tx *journal.Tx, task wire.Task, winner, why string) error {
	if err := assign(tx, task, winner); err != nil {
		return err
	}
	n.Winner, task.Assignee = winner, winner
	tellAssigned(tx, task, n.ID, why)
	return nil
}

// closeAuction gives the task to the highest bidder who can still do it. Of equal bids, the earliest wins.
func (n *negotiation) closeAuction(tx *journal.Tx) error {
	task, err := n.offered(tx)
	if fault.Is(err, fault.KindConflict) {
		return n.conclude(tx, wire.NegotiationWithdrawn, "the auction is off: "+fault.From(err).Detail)
	}
	if err != nil {
		return err
	}
	for _, bid := range slices.SortedStableFunc(slices.Values(n.Answers), func(a, b wire.Answer) int { return cmp.Compare(*b.Bid, *a.Bid) }) {
		err := checkCapable(tx, bid.From, task)
		if fault.Is(err, fault.KindConflict) {
			continue
		}
		if err == nil {
			err = n.award(tx, task, bid.From, fmt.Sprintf("your bid of %v was the highest", *bid.Bid))
		}
		if err != nil {
			return err
		}
		return n.conclude(tx, wire.NegotiationAccepted, fmt.Sprintf("%s won #%d with a bid of %v", bid.From, task.Number, *bid.Bid))
	}
	return n.conclude(tx, wire.NegotiationExpired, fmt.Sprintf("the auction of #%d ended with no bid", task.Number))
}
