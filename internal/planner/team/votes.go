package team

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/documents/merge"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

// prepareMotion reads a proposal's document, and tries the motion out: nobody should vote on what cannot be done.
func (s *Service) prepareMotion(ctx context.Context, access journal.Access, in *wire.NewMessage) error {
	if in.Doc != "" {
		if len(in.Tasks) > 0 {
			return fault.Invalid("doc", "invalid_value", "cannot be given with tasks; send one of them")
		}
		set, err := s.setIn(ctx, access.By, documents.Ref{PlanID: access.PlanID, Name: in.Doc}, "doc")
		if err != nil {
			return err
		}
		union, err := merge.Unite([]merge.Set{set})
		if in.Tasks = union.Wire().Tasks; err != nil {
			return err
		}
	}
	_, err := journal.Rehearse(ctx, s.journal, access, func(tx *journal.Tx) (wire.Sent, error) { return wire.Sent{}, enact(tx, "", in.Motion) })
	return err
}

// propose puts a motion to named voters. It can do only what its sender could do alone.
func (m *sending) propose() error {
	voters, err := input.CleanNames("voters", m.Voters)
	if err != nil {
		return err
	}
	if len(voters) == 0 {
		return fault.Invalid("voters", "required", "is required; name those who may vote")
	}
	if len(m.Tasks)+len(m.Assignments) == 0 && strings.TrimSpace(m.Body) == "" {
		return fault.Invalid("tasks", "required", "is required, unless there are assignments or a body to vote on")
	}
	quorum, err := input.Within("quorum", 1, len(voters))(cmp.Or(m.Quorum, len(voters)/2+1))
	if err := cmp.Or(err, m.open(wire.AVote)); err != nil {
		return err
	}
	m.in.Voters, m.in.Quorum, m.in.Motion = voters, quorum, m.Motion
	m.say("proposes%s; it needs %d of: %s", describe(m.Motion), quorum, strings.Join(voters, ", "))
	return m.in.store(m.tx)
}

func describe(motion wire.Motion) string {
	var parts []string
	for what, n := range map[string]int{"add %d card": len(motion.Tasks), "assign %d card": len(motion.Assignments)} {
		if n > 0 {
			parts = append(parts, " to "+fmt.Sprintf(what, n)+"s"[:min(1, n-1)])
		}
	}
	slices.Sort(parts)
	return cmp.Or(strings.Join(parts, " and"), " a decision")
}

func (n *negotiation) votes(accept bool) (count int) {
	for _, answer := range n.Answers {
		if answer.Accept == accept {
			count++
		}
	}
	return count
}

func (m *sending) vote() error {
	n := m.in
	switch {
	case n.Kind != wire.AVote:
		return fault.Invalid("reply_to", "invalid_value", "is no proposal, and only a proposal takes votes; answer an offer with a task_bid")
	case m.Accept == nil:
		return fault.Invalid("accept", "required", "is required to vote; send true or false")
	case !slices.Contains(n.Voters, m.From):
		return fault.Forbidden("not_a_voter", "%s is not among the voters: %s", m.From, strings.Join(n.Voters, ", "))
	case slices.ContainsFunc(n.Answers, func(a wire.Answer) bool { return a.From == m.From }):
		return fault.Conflict("already_voted", "%s has voted already, and each voter has one vote", m.From)
	}
	if err := n.checkLive(m.tx.Now); err != nil {
		return err
	}
	m.To, n.Answers = n.From, append(n.Answers, wire.Answer{From: m.From, Accept: *m.Accept})
	m.say("votes %s", map[bool]string{true: "for", false: "against"}[*m.Accept])
	count := fmt.Sprintf(", %d for and %d against", n.votes(true), n.votes(false))
	switch {
	case len(n.Voters)-n.votes(false) < n.Quorum:
		return n.conclude(m.tx, wire.NegotiationDeclined, n.From+"'s proposal was declined"+count)
	case n.votes(true) < n.Quorum:
		return n.store(m.tx)
	}
	motion, err := n.motion(m.tx, m.tx.Plan.ID)
	if err != nil {
		return err
	}
	if err := enact(m.tx, n.ID, motion); fault.Is(err, fault.KindInvalid) || fault.Is(err, fault.KindConflict) {
		return fault.Conflict("proposal_stale", "the proposal can no longer be applied (%s); %s should close it, and propose again", fault.From(err).Message(), n.From)
	} else if err != nil {
		return err
	}
	return n.conclude(m.tx, wire.NegotiationAccepted, n.From+"'s proposal was accepted"+count)
}

// enact adds a motion's cards, as a document's would be, and makes its assignments.
func enact(tx *journal.Tx, negotiationID string, motion wire.Motion) error {
	if len(motion.Assignments) > maxAnswers {
		return fault.Invalid("assignments", "too_many", "has %d entries; keep it to %d", len(motion.Assignments), maxAnswers)
	}
	for i, a := range motion.Assignments {
		if err := handOver(tx, negotiationID, a); err != nil {
			return fault.Within(fmt.Sprintf("assignments[%d]", i), err)
		}
	}
	_, err := tasks.Propose(tx, tasks.Proposal{Cards: merge.Cards(motion.Tasks)})
	return err
}

func handOver(tx *journal.Tx, negotiationID string, a wire.ProposedAssignment) (err error) {
	if a.Agent, err = input.CleanName("agent", a.Agent); err != nil {
		return err
	}
	task, err := tasks.Load(tx, a.TaskID)
	if err == nil && task.ID == "" {
		err = board.UnknownTask("task_id", a.TaskID)
	}
	if err := cmp.Or(err, checkFree(task)); err != nil {
		return err
	}
	if err := assign(tx, task, a.Agent); err != nil {
		return err
	}
	task.Assignee = a.Agent
	tellAssigned(tx, task, negotiationID, "a vote gave it to you")
	return nil
}
