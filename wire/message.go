package wire

import (
	"fmt"
	"time"
)

// The types of message. Each is also the type of its event, whose data is the Message.
const (
	TaskOffer       EventType = "task_offer"
	TaskBid         EventType = "task_bid"
	TaskAssignment  EventType = "task_assignment"
	ResourceRequest EventType = "resource_request"
	ResourceGrant   EventType = "resource_grant"
	StatusUpdate    EventType = "status_update"
	PlanProposal    EventType = "plan_proposal"
)

// MessageTypes lists every type of message.
var MessageTypes = []EventType{TaskOffer, TaskBid, TaskAssignment, ResourceRequest, ResourceGrant, StatusUpdate, PlanProposal}

// ResourceUpdated is the event of a change to a resource's units. Its data is the Resource.
const ResourceUpdated EventType = "resource.updated"

// Message is a word to one agent, or to all. Whoever can read the plan's log can read it.
type Message struct {
	ID            string     `json:"id"`
	Seq           int64      `json:"seq" doc:"Of its event. Pass the last one as since."`
	Type          EventType  `json:"type" enum:"task_offer,task_bid,task_assignment,resource_request,resource_grant,status_update,plan_proposal"`
	From          string     `json:"from"`
	To            string     `json:"to" doc:"Empty for everyone."`
	Body          string     `json:"body"`
	TaskID        string     `json:"task_id,omitempty"`
	NegotiationID string     `json:"negotiation_id,omitempty" doc:"What it opens or belongs to. Answer with this as reply_to."`
	Resource      string     `json:"resource,omitempty"`
	Bid           *float64   `json:"bid,omitempty"`
	Accept        *bool      `json:"accept,omitempty"`
	Deadline      *time.Time `json:"deadline,omitempty" doc:"For an answer; or, in a grant, when the lease ends."`
	At            time.Time  `json:"at"`
}

// NewMessage sends a message. Its type, and whether it has reply_to, say what it does.
type NewMessage struct {
	Type    EventType `json:"type" enum:"task_offer,task_bid,resource_request,status_update,plan_proposal"`
	From    string    `json:"from,omitempty" doc:"The token's name by default. Only an admin may give another."`
	To      string    `json:"to,omitempty" doc:"Everyone by default. A task_offer to everyone is an auction."`
	Body    string    `json:"body,omitempty"`
	TaskID  string    `json:"task_id,omitempty"`
	ReplyTo string    `json:"reply_to,omitempty" doc:"The negotiation that it answers."`

	Accept    *bool         `json:"accept,omitempty" doc:"In a task_bid that answers an offer, or a plan_proposal that is a vote."`
	Bid       *float64      `json:"bid,omitempty" doc:"In a task_bid in an auction. The highest wins."`
	Close     bool          `json:"close,omitempty" doc:"In a status_update: withdraw your negotiation, or give its resource back."`
	DeadlineS Optional[int] `json:"deadline_s,omitzero" doc:"How long a new negotiation stays open; 300 by default."`
	Resource  string        `json:"resource,omitempty"`
	LeaseS    Optional[int] `json:"lease_s,omitzero" doc:"How long to hold the resource; 300 by default. A resource_request with reply_to renews it."`
	Voters    []string      `json:"voters,omitempty"`
	Quorum    int           `json:"quorum,omitempty" doc:"How many voters must accept; more than half by default."`
	Doc       string        `json:"doc,omitempty" doc:"Instead of tasks: those that this document lists now."`
	Motion
}

// Motion is what a proposal does if it is accepted.
type Motion struct {
	Tasks       []ProposedTask       `json:"tasks,omitempty" doc:"Tasks to add."`
	Assignments []ProposedAssignment `json:"assignments,omitempty" doc:"Tasks to give to agents."`
}

// ProposedAssignment gives a task to an agent.
type ProposedAssignment struct {
	TaskID string `json:"task_id"`
	Agent  string `json:"agent"`
}

// ProposedTask is a task that does not exist yet.
type ProposedTask struct {
	Key          string   `json:"key,omitempty" doc:"What the others call it."`
	Title        string   `json:"title"`
	Description  string   `json:"description,omitempty"`
	Deps         []string `json:"deps,omitempty" doc:"Keys, or numbers of tasks such as #12."`
	Parent       string   `json:"parent,omitempty" doc:"A key."`
	Assignee     string   `json:"assignee,omitempty"`
	Labels       []string `json:"labels,omitempty"`
	Capabilities []string `json:"capabilities,omitempty"`
	Effort       *float64 `json:"effort,omitempty"`
	Priority     int      `json:"priority,omitempty"`
	Due          string   `json:"due,omitempty" format:"date"`
}

// Sent is a message that was sent, and where its negotiation now stands.
type Sent struct {
	Message
	Negotiation *Negotiation `json:"negotiation"`
}

// NegotiationKind says which rules a negotiation follows.
type NegotiationKind string

// The kinds of negotiation.
const (
	AnOffer   NegotiationKind = "offer"
	AnAuction NegotiationKind = "auction"
	AVote     NegotiationKind = "vote"
	ALease    NegotiationKind = "lease"
)

// NegotiationState is where a negotiation stands.
type NegotiationState string

// The states of a negotiation. Only the first two can change.
const (
	NegotiationOpen      NegotiationState = "open"
	NegotiationHeld      NegotiationState = "held"
	NegotiationAccepted  NegotiationState = "accepted"
	NegotiationDeclined  NegotiationState = "declined"
	NegotiationExpired   NegotiationState = "expired"
	NegotiationWithdrawn NegotiationState = "withdrawn"
	NegotiationReleased  NegotiationState = "released"
)

// Negotiation is a message that waits for answers, until a deadline.
type Negotiation struct {
	ID       string           `json:"id" doc:"That of the message that opened it."`
	Kind     NegotiationKind  `json:"kind" enum:"offer,auction,vote,lease"`
	State    NegotiationState `json:"state" enum:"open,held,accepted,declined,expired,withdrawn,released"`
	From     string           `json:"from"`
	To       string           `json:"to,omitempty"`
	Body     string           `json:"body"`
	Deadline time.Time        `json:"deadline"`
	Answers  []Answer         `json:"answers"`
	Outcome  string           `json:"outcome,omitempty" doc:"How it ended, in words."`

	TaskID   string   `json:"task_id,omitempty"`
	Owner    string   `json:"owner,omitempty" doc:"The task's assignee while it is on offer."`
	Borrowed bool     `json:"borrowed,omitempty" doc:"The task had no assignee. Its sender has it until this ends, so that no one else claims it."`
	Winner   string   `json:"winner,omitempty"`
	Resource string   `json:"resource,omitempty"`
	LeaseS   int      `json:"lease_s,omitempty"`
	Voters   []string `json:"voters,omitempty"`
	Quorum   int      `json:"quorum,omitempty"`
	// Motion is left out of lists.
	Motion
}

// Answer is a bid, a vote, or a reply to an offer.
type Answer struct {
	From   string   `json:"from"`
	Accept bool     `json:"accept"`
	Bid    *float64 `json:"bid,omitempty"`
}

// MessageFilter narrows a list of messages.
type MessageFilter struct {
	To    string  `query:"to" doc:"Whose messages; the caller's by default. They are those to that name, and those that others sent to everyone."`
	All   bool    `query:"all" doc:"Every message instead."`
	Since int64   `query:"since" minimum:"0" doc:"The seq of the last message that you have."`
	WaitS float64 `query:"wait_s" minimum:"0" maximum:"300" doc:"If there is no message yet, wait this many seconds for one."`
}

// Resource is something that only so many can use at once.
type Resource struct {
	Name    string   `json:"name" doc:"In lower case."`
	Units   int      `json:"units" doc:"1 for a resource that was never declared."`
	Holders []Holder `json:"holders"`
	Waiting []string `json:"waiting" doc:"The agents who have asked for it, in their turn."`
}

// Holder has a unit of a resource, for a run or on a lease.
type Holder struct {
	Agent  string     `json:"agent"`
	TaskID string     `json:"task_id,omitempty"`
	Until  *time.Time `json:"until,omitempty"`
}

// ResourceUnits declares a resource.
type ResourceUnits struct {
	Units Optional[int] `json:"units,omitzero" doc:"1 by default. With 0, nothing that needs it can start."`
}

// Merge unites sets of cards that several agents propose.
type Merge struct {
	Docs      []string   `json:"docs,omitempty" doc:"Names of documents, each a proposal."`
	Proposals []Proposal `json:"proposals,omitempty"`
	Title     string     `json:"title,omitempty" doc:"Of the document that it makes."`
	DryRun    bool       `json:"dry_run,omitempty" doc:"Make no document."`
}

// Proposal is one author's set of cards.
type Proposal struct {
	Author string         `json:"author"`
	Tasks  []ProposedTask `json:"tasks"`
}

// Merged is the union of several proposals.
type Merged struct {
	Doc            *DocInfo        `json:"doc" doc:"A draft that lists the tasks. Preview, edit and approve it as any other."`
	Contradictions []Contradiction `json:"contradictions"`
	Joined         int             `json:"joined" doc:"How many tasks were duplicates."`
	Tasks          []ProposedTask  `json:"tasks" doc:"The same tasks, to put to a vote."`
}

// Contradiction is where proposals disagree. Its cards are left without what is in dispute.
type Contradiction struct {
	Type   string   `json:"type" enum:"cycle,two_owners,two_parents,two_checks"`
	Keys   []string `json:"keys"`
	Detail string   `json:"detail"`
}

// Says returns the message in words.
func (m Message) Says() string { return m.From + ": " + m.Body }

// Says returns the answer in words.
func (a Answer) Says() string {
	switch {
	case a.Bid != nil:
		return fmt.Sprint(a.From, " bids ", *a.Bid)
	case a.Accept:
		return a.From + " accepts"
	}
	return a.From + " declines"
}
