package panel

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/naming"
	"github.com/planboard-dev/planboard/internal/text/priority"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/views/attempt"
	"github.com/planboard-dev/planboard/views/kit"
	"github.com/planboard-dev/planboard/views/kit/terminal"
	"github.com/planboard-dev/planboard/wire"
)

// Entry says who did what. A run's events are told of its agent, whoever reported them.
func (p View) Entry(event wire.Event) (name string, agent bool, deed string) {
	var run wire.RunEvent
	if event.Action == wire.ActionFollowDeps { // its actor did something to another card
		return naming.Server, false, p.deed(event)
	}
	if !strings.HasPrefix(string(event.Type), "run.") || json.Unmarshal(event.Data, &run) != nil {
		return event.Actor, kit.IsAgent(event.Actor, event.ActorKind), p.deed(event)
	}
	return run.Agent, true, runDeed(event.Type, run)
}

// runDeed is "" for a note, which matters only until the next.
func runDeed(kind wire.EventType, run wire.RunEvent) string {
	if run.Kind == wire.RunReview {
		return reviewDeed(kind, run)
	}
	if run.Kind == wire.RunAnswer {
		return answerDeed(kind, run)
	}
	if run.Kind == wire.RunUpdate {
		return updateDeed(kind, run)
	}
	if run.Kind == wire.RunWhole { // it says nothing of this card alone
		return ""
	}
	if kind == wire.RunStarted && run.Kind == wire.RunLand {
		return "started landing it"
	} else if kind == wire.RunStarted {
		return fmt.Sprint("started attempt ", run.Attempt)
	}
	if kind == wire.RunHandedOff && run.Commit != "" {
		return fmt.Sprintf("saved the work of attempt %d as %s", run.Attempt, say.Commit(run.Commit))
	}
	deed := attempt.Deed(run.Outcome, run.Attempt)
	if run.PullRequest > 0 && (run.Outcome == wire.Completed || run.Outcome == wire.Blocked) {
		return "" // the card's own event says so
	}
	if kind != wire.RunEnded || deed == "" {
		return ""
	}
	if run.Kind == wire.RunLand {
		deed = landingDeed(run)
	} else if run.Unchanged {
		deed += ", and changed nothing"
	}
	if run.GaveUp {
		deed += ", and gave up"
	}
	if run.Error != "" {
		deed += ": " + quoted(terminal.Plain(run.Error))
	}
	return deed
}

func reviewDeed(kind wire.EventType, run wire.RunEvent) string {
	switch {
	case kind == wire.RunStarted:
		return fmt.Sprint("started reviewing attempt ", run.Attempt)
	case kind != wire.RunEnded:
		return ""
	case run.Outcome == wire.Completed:
		return fmt.Sprint("reviewed attempt ", run.Attempt)
	case run.Error == "":
		return "did not finish its review"
	}
	return "did not finish its review: " + quoted(terminal.Plain(run.Error))
}

// answerDeed is "" for an answer that came, since that is a comment.
func answerDeed(kind wire.EventType, run wire.RunEvent) string {
	if kind == wire.RunEnded && run.Outcome != wire.Completed {
		return "did not answer a question"
	}
	return ""
}

func updateDeed(kind wire.EventType, run wire.RunEvent) string {
	switch {
	case kind != wire.RunEnded:
		return ""
	case run.Outcome == wire.Completed:
		return "brought it up to date, as " + say.Commit(run.Commit)
	}
	return "could not bring it up to date: " + quoted(terminal.Plain(run.Error))
}

func landingDeed(run wire.RunEvent) string {
	switch outcome := run.Outcome; {
	case run.PullRequest > 0:
		return "sent it back"
	case outcome == wire.Completed && run.Unchanged:
		return "found nothing to land"
	case wire.WaitedToLand(run.Kind, outcome) && run.WaitS > 0:
		return "is waiting to land it, and tries again in " + kit.Span(time.Duration(run.WaitS)*time.Second)
	case wire.WaitedToLand(run.Kind, outcome):
		return "waited to land it"
	case outcome == wire.Completed:
		return "landed it"
	case board.Unfinished(outcome):
		return "stopped landing it"
	default:
		return "did not land it"
	}
}

// actionDeeds are the actions that tell their own story, which the fields that changed would tell wrongly.
var actionDeeds = map[wire.Action]string{
	wire.ActionUndo:             "undid a change",
	wire.ActionEditColumns:      "changed the plan’s columns",
	wire.ActionApprovePlan:      "approved its plan",
	wire.ActionRequestChanges:   "sent it back",
	wire.ActionWithdrawApproval: "withdrew the approval",
	wire.ActionTakeBranch:       "asked to review the branch’s new commit",
}

// actionDeed tells of such an action, and of what it did to an approval or to the card's being done. It is "" for any other.
func actionDeed(event wire.Event, was, now wire.Task) string {
	var effect string
	switch {
	case actionDeeds[event.Action] == "":
		return ""
	case was.Landing != nil && now.Landing == nil && event.Action != wire.ActionWithdrawApproval:
		effect = ", which withdrew the approval"
	case now.Landing != nil && was.Landing == nil:
		effect = ", which put the approval back"
	case event.Action == wire.ActionEditColumns && now.State == wire.StateDone:
		effect = ", which made it done without an approval"
	case event.Action == wire.ActionEditColumns && event.Set["column_id"] == nil && event.Set["state"] == nil:
		return "" // its column has only a new name
	}
	return actionDeeds[event.Action] + effect
}

// pullDeed tells of a pull request that is new to the card, or has another state. Its checks come and go untold.
func pullDeed(was, now *wire.PullRequest) string {
	switch {
	case now == nil || was != nil && was.URL == now.URL && was.State == now.State:
		return ""
	case now.State == wire.PullMerged:
		return fmt.Sprintf("merged pull request #%d", now.Number)
	case now.State == wire.PullClosed:
		return fmt.Sprintf("closed pull request #%d without merging it", now.Number)
	case was != nil && was.URL == now.URL:
		return fmt.Sprintf("reopened pull request #%d", now.Number)
	case now.Author != "":
		return fmt.Sprintf("found %s’s pull request #%d for it", now.Author, now.Number)
	}
	return fmt.Sprintf("opened pull request #%d", now.Number)
}

// standingDeed tells of blocking and reviewing, which in some plans move a card nowhere.
func standingDeed(was, now wire.Task) string {
	switch {
	case now.Blocked != nil && now.Blocked.OverBudget:
		return "left it blocked, as it " + terminal.Plain(now.Blocked.Reason)
	case now.Blocked != nil && was.Run != nil && now.Blocked.By == was.Run.Agent:
		return "" // the run's end has said it
	case now.Blocked != nil && now.Blocked.Reason != "":
		return "blocked it: " + quoted(terminal.Plain(now.Blocked.Reason))
	case was.Blocked != nil && now.Blocked == nil:
		return "unblocked it"
	case now.Review != nil && now.Landing == nil:
		return "sent it for review"
	case was.State == wire.StateReview && now.State == wire.StateDone && now.Work != nil && now.Work.Accepted != "":
		return "approved it, at commit " + say.Commit(now.Work.Accepted)
	case was.State == wire.StateReview && now.State == wire.StateDone:
		return "approved it"
	case was.State == wire.StateReview && now.State == wire.StateReady:
		return "sent it back"
	default:
		return ""
	}
}

// deed says in plain words what an event's actor did. It is "" for what nobody chose to do to this card,
// or nobody needs to read: a new rank, a renamed column, a dependency that finished.
func (p View) deed(event wire.Event) string {
	now, errNow := wire.Task{}.With(event.Set)
	was, errWas := wire.Task{}.With(event.Was)
	if errNow != nil || errWas != nil {
		return ""
	}
	switch event.Type {
	case wire.TaskCreated:
		return "added this card to " + kit.ColumnName(now.Status)
	case wire.TaskArchived:
		if event.Action == wire.ActionTransfer {
			return "archived it, to move it to another plan"
		}
		if now.ClosedAs != "" {
			return "closed it as " + say.Archived(now)
		}
		return "archived it"
	case wire.TaskRestored:
		return "restored it"
	case wire.AttachmentAdded:
		return "attached a file"
	case wire.AttachmentRemoved:
		return "deleted a file"
	case wire.CommentAdded:
		return "commented"
	case wire.CommentEdited:
		return "edited a comment"
	case wire.CommentDeleted:
		return "deleted a comment"
	}
	if thread := (wire.ThreadEvent{}); strings.HasPrefix(string(event.Type), "thread.") && json.Unmarshal(event.Data, &thread) == nil {
		return say.ThreadDeed(event.Type, thread)
	}
	if milestone := (wire.MilestoneEvent{}); milestoneVerbs[event.Type] != "" && json.Unmarshal(event.Data, &milestone) == nil {
		return milestoneVerbs[event.Type] + " the milestone " + quoted(milestone.Name)
	}
	var deeds []string
	tell := func(field, words string) {
		if event.Set[field] != nil && words != "" {
			deeds = append(deeds, words)
		}
	}
	tell("pull_request", pullDeed(was.PullRequest, now.PullRequest))
	if words := actionDeed(event, was, now); words != "" {
		deeds = append(deeds, words)
	} else if event.Action == wire.ActionFollowDeps && now.State == wire.StateDone {
		tell("state", "finished it, since all that it stands on is done")
	} else if event.Action != wire.ActionFollowForge {
		tell("state", standingDeed(was, now))
		if was.Landing != nil && now.Landing == nil && now.Work != nil && now.Work.Differs {
			tell("landing", "withdrew the approval, since the update altered its own change")
		}
		if now.Landing != nil && was.Landing == nil && now.Landing.ApprovedBy != "" {
			tell("landing", "approved it to land, at commit "+say.Commit(now.Landing.Commit))
		}
		tell("fresh_from", "discarded its work")
		if moved := board.MovedTo(now); moved != "" && moved != board.MovedTo(was) {
			tell("work", "saw its branch move on to "+say.Commit(moved))
		}
	}
	tell("column_id", fmt.Sprintf("moved it from %s to %s", kit.ColumnName(was.Status), kit.ColumnName(now.Status)))
	tell("title", "renamed it from "+quoted(was.Title)+" to "+quoted(now.Title))
	tell("description", "edited the description")
	tell("assignee", setOrCleared(now.Assignee, "assigned it to ", "unassigned it"))
	tell("due", setOrCleared(kit.Day(orEmpty(now.Due)), "set the due date to ", "removed the due date"))
	tell("milestone_id", p.milestoneDeed(event.Action, was.MilestoneID, now.MilestoneID))
	tell("priority", "set the priority to "+strings.TrimPrefix(priority.Name(now.Priority), "Priority "))
	tell("effort", fmt.Sprint("set the effort to ", now.Effort))
	tell("labels", listChange("the label", was.Labels, now.Labels, quoted))
	tell("capabilities", listChange("the capability", was.Capabilities, now.Capabilities, quoted))
	tell("deps", listChange("a dependency on", was.Deps, now.Deps, p.nameOf))
	tell("parent_id", setOrCleared(p.nameOf(orEmpty(now.ParentID)), "made it a subtask of ", "removed its parent"))
	tell("metadata", "edited the metadata")
	tell("resources", listChange("the resource", was.Resources, now.Resources, quoted))
	tell("workspace", "set the workspace to "+quoted(now.Workspace))
	tell("paths", listChange("the path", was.Paths, now.Paths, quoted))
	if now.Check == "" {
		tell("check", "removed the check")
	} else {
		tell("check", "set the check to "+quoted(now.Check))
	}
	if now.NeedsReview {
		tell("needs_review", "made it need review")
	} else {
		tell("needs_review", "let it finish without review")
	}
	if now.Planning {
		tell("planning", "asked for a plan first")
	} else if event.Action != wire.ActionApprovePlan {
		tell("planning", "let it go ahead with no plan")
	}
	tell("max_retries", "let it give up after "+say.Count(now.MaxRetries, "failure"))
	tell("reviewer", setOrCleared(now.Reviewer, "gave its reviews to ", "left its reviews to the usual reviewer"))
	tell("model", setOrCleared(now.Model, "asked for the model ", "left the model to its agent"))
	if now.BudgetUSD == nil {
		tell("budget_usd", "removed the budget")
	} else {
		tell("budget_usd", "set the budget to "+say.Amount(*now.BudgetUSD))
	}
	tell("max_runtime_s", fmt.Sprintf("set the time limit to %d s", now.MaxRuntimeS))
	return strings.Join(deeds, ", ")
}

var milestoneVerbs = map[wire.EventType]string{
	wire.MilestoneCreated: "added", wire.MilestoneUpdated: "edited", wire.MilestoneClosed: "closed", wire.MilestoneReopened: "reopened", wire.MilestoneDeleted: "deleted",
}

func (p View) milestoneDeed(action wire.Action, was, now *string) string {
	from, to := quoted(p.MilestoneNames[orEmpty(was)]), quoted(p.MilestoneNames[orEmpty(now)])
	switch {
	case action == wire.ActionCarryOver && now == nil:
		return "closed " + from + ", which left it with no milestone"
	case action == wire.ActionCarryOver:
		return "closed " + from + ", and carried it over to " + to
	case now == nil && was == nil:
		return ""
	case now == nil:
		return "took it out of the milestone " + from
	case was == nil:
		return "put it in the milestone " + to
	}
	return "moved it from the milestone " + from + " to " + to
}

func (p View) nameOf(id string) string {
	if id == "" {
		return ""
	}
	for _, c := range p.relatives() {
		if c.ID == id {
			return board.Ref(c.Number)
		}
	}
	return "another card"
}

func quoted(s string) string { return "“" + kit.Excerpt(s) + "”" }

func orEmpty(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}

func setOrCleared(value, set, cleared string) string {
	if value == "" {
		return cleared
	}
	return set + value
}

func listChange(noun string, was, now []string, name func(string) string) string {
	const most = 5
	var deeds []string
	describe := func(verb string, these, unless []string) {
		for _, item := range these {
			if len(deeds) <= most && !slices.Contains(unless, item) {
				deeds = append(deeds, verb+" "+noun+" "+name(item))
			}
		}
	}
	describe("added", now, was)
	describe("removed", was, now)
	if len(deeds) > most {
		deeds[most] = "and more"
	}
	return strings.Join(deeds, ", ")
}
