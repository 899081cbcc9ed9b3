package team

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxBodyBytes     = 8 << 10
	defaultDeadlineS = 300
	maxDeadlineS     = 7 * 24 * 3600
)

// sending is a message on its way into the log.
type sending struct {
	wire.NewMessage
	tx *journal.Tx
	// in is the negotiation that it opens or answers, if any.
	in   *negotiation
	sent wire.Message
}

// rule is what a type of message does, and the fields that it takes besides type, from and body.
type rule struct {
	takes string
	act   func(*sending) error
}

var (
	openings = map[wire.EventType]rule{
		wire.StatusUpdate:    {"to task_id", (*sending).update},
		wire.TaskOffer:       {"to task_id deadline_s", (*sending).offer},
		wire.ResourceRequest: {"resource lease_s deadline_s", (*sending).request},
		wire.PlanProposal:    {"voters quorum deadline_s doc tasks assignments", (*sending).propose},
	}
	replies = map[wire.EventType]rule{
		wire.StatusUpdate:    {"reply_to to close", (*sending).update},
		wire.TaskBid:         {"reply_to accept bid", (*sending).bid},
		wire.ResourceRequest: {"reply_to lease_s", (*sending).renew},
		wire.PlanProposal:    {"reply_to accept", (*sending).vote},
	}
)

// Send puts a message in the log, and does what it says.
func (s *Service) Send(ctx context.Context, by auth.Actor, planID string, in wire.NewMessage) (wire.Sent, error) {
	access := member(by, planID)
	if by.IsWorker() && (in.Type == wire.StatusUpdate || in.Type == wire.ResourceRequest) {
		access.Role = wire.RoleViewer
	}
	if in.Type == wire.PlanProposal && in.ReplyTo == "" {
		if err := s.prepareMotion(ctx, access, &in); err != nil {
			return wire.Sent{}, err
		}
	}
	return journal.Write(ctx, s.journal, access, func(tx *journal.Tx) (wire.Sent, error) {
		m := &sending{NewMessage: in, tx: tx}
		r, err := m.check()
		if err == nil {
			err = r.act(m)
		}
		if err != nil || m.in == nil {
			return wire.Sent{Message: m.sent}, err
		}
		// Read again, since granting a resource works on its own copy.
		n, err := findNegotiation(tx, tx.Plan.ID, m.in.ID)
		return wire.Sent{Message: m.sent, Negotiation: &n.Negotiation}, err
	})
}

func (m *sending) check() (r rule, err error) {
	r, known := openings[m.Type]
	if m.ReplyTo != "" {
		r, known = replies[m.Type]
	}
	switch {
	case !known && m.Type == wire.TaskBid:
		return r, fault.Invalid("reply_to", "required", "is required in a task_bid; give the negotiation_id of the offer")
	case !known && m.Type == wire.TaskOffer:
		return r, fault.Invalid("type", "invalid_value", "cannot be task_offer in a reply; answer an offer with a task_bid")
	case !known:
		return r, fault.Invalid("type", "invalid_value",
			"must be task_offer, task_bid, resource_request, plan_proposal or status_update; only the server sends task_assignment and resource_grant")
	}
	if err := cmp.Or(m.checkFields(r), input.CheckText("body", m.Body, maxBodyBytes)); err != nil {
		return r, err
	}
	if m.From, err = agents.NameFor(m.tx.By, "from", m.From); err != nil {
		return r, err
	}
	if m.To != "" {
		if m.To, err = input.CleanName("to", m.To); err != nil {
			return r, err
		}
	}
	if m.ReplyTo != "" {
		if m.in, err = findNegotiation(m.tx, m.tx.Plan.ID, m.ReplyTo); fault.Is(err, fault.KindNotFound) {
			err = fault.Invalid("reply_to", "unknown_negotiation", "is no negotiation of this plan; give a message's negotiation_id")
		}
	}
	return r, err
}

// checkFields refuses a field that would be ignored, since its sender means something else.
func (m *sending) checkFields(r rule) error {
	takes := strings.Fields("type from body " + r.takes)
	value := reflect.ValueOf(m.NewMessage)
	for _, field := range reflect.VisibleFields(value.Type()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		given := value.FieldByIndex(field.Index)
		if name != "" && !slices.Contains(takes, name) && !given.IsZero() && (given.Kind() != reflect.Slice || given.Len() > 0) {
			return fault.Invalid(name, "unknown_field", "has no meaning in this %s, which takes: %s", m.Type, strings.Join(takes, ", "))
		}
	}
	return nil
}

// say logs the message. what says it in words, and comes before the sender's own.
func (m *sending) say(what string, args ...any) {
	message := wire.Message{
		Type: m.Type, From: m.From, To: m.To, TaskID: m.TaskID, Bid: m.Bid, Accept: m.Accept,
		Body: strings.TrimSpace(fmt.Sprintf(what, args...) + "\n" + m.Body),
	}
	if n := m.in; n != nil {
		message.NegotiationID, message.TaskID, message.Resource = n.ID, n.TaskID, n.Resource
		if m.ReplyTo == "" {
			message.ID, message.Deadline = n.ID, new(n.Deadline)
		}
	}
	m.sent = post(m.tx, message)
}

// open begins a negotiation, which the caller fills in and stores.
func (m *sending) open(kind wire.NegotiationKind) error {
	seconds, err := input.Within("deadline_s", 1, maxDeadlineS)(m.DeadlineS.Or(defaultDeadlineS))
	if err != nil {
		return err
	}
	m.in = &negotiation{seq: m.tx.Plan.Seq + 1, Negotiation: wire.Negotiation{
		ID: ident.New(), Kind: kind, State: wire.NegotiationOpen, From: m.From, To: m.To, Body: m.Body,
		Deadline: m.tx.Now.Add(time.Duration(seconds) * time.Second), Answers: []wire.Answer{},
	}}
	return checkRoom(m.tx)
}

func (m *sending) task() (wire.Task, error) {
	task, err := tasks.Load(m.tx, m.TaskID)
	if err == nil && task.ID == "" {
		err = board.UnknownTask("task_id", m.TaskID)
	}
	return task, err
}

func (m *sending) update() error {
	if m.Close {
		return m.withdraw()
	}
	if m.TaskID != "" {
		if _, err := m.task(); err != nil {
			return err
		}
	}
	if err := input.CheckFilled("body", m.Body); err != nil {
		return err
	}
	m.say("")
	return nil
}

func (m *sending) withdraw() error {
	n := m.in
	if n.From != m.From && !m.tx.By.Trusted() || m.tx.By.RunID != "" && n.Kind != wire.ALease {
		return fault.Forbidden("forbidden", "only %s, a person or an admin may close it", n.From)
	}
	if err := n.checkLive(m.tx.Now); err != nil {
		return err
	}
	state, what := wire.NegotiationWithdrawn, "withdrew the "+string(n.Kind)
	if n.State == wire.NegotiationHeld {
		state, what = wire.NegotiationReleased, "gave back "+n.Resource
	}
	m.To = cmp.Or(m.To, n.To)
	m.say("%s", what)
	return n.end(m.tx, state, m.From+" "+what)
}
