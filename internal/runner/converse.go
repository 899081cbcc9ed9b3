package runner

import (
	"strings"
	"sync/atomic"

	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// A turn gives a coding agent a prompt, and returns once the agent has stopped or was interrupted. It calls begun when
// the agent shows that it has the prompt. It reports whether the agent can take another turn in the same session.
type turn func(prompt string, begun func()) (canGoOn bool)

// converse gives an agent its card, and then each comment that has come, until it has nothing more to be told.
func (r *run) converse(take turn) {
	card := r.prompt()
	if r.session.Resumed {
		card = preset.ResumedPrompt(card)
	}
	var prompt string
	told := r.nextComments()
	if len(told.list) > 0 {
		prompt = preset.CommentsPrompt(told.list)
	}
	var hasCard atomic.Bool // an interrupt may end the first turn before the agent has read it
	for askedForVerdict := false; ; {
		if !hasCard.Load() {
			prompt = strings.TrimSuffix(card+"\n"+prompt, "\n")
		}
		inPrompt := told
		begun := func() {
			hasCard.Store(true)
			r.markDelivered(inPrompt)
		}
		if !take(prompt, begun) || r.working.Err() != nil || r.Run.Kind == wire.RunAnswer {
			return
		}
		switch told = r.nextComments(); {
		case len(told.list) > 0:
			prompt = preset.CommentsPrompt(told.list)
		case askedForVerdict || r.hasVerdict():
			return
		default:
			r.note("The agent ended its turn with no verdict, and is asked for one.")
			r.steps.Add(wire.StepChange{Kind: wire.StepPerson, Title: "The runner", Text: preset.VerdictPrompt})
			prompt, askedForVerdict = preset.VerdictPrompt, true
		}
	}
}

// nextComments first reads what was said just before now, and may still be on its way to listen.
func (r *run) nextComments() comments {
	r.readSteering(r.working, 0)
	return r.inbox.undelivered()
}

// hasVerdict takes a verdict that cannot be read for one, since judge will meet the same error.
func (r *run) hasVerdict() bool {
	latest, err := r.client.Run(r.working, r.Run.ID)
	return err != nil || latest.Verdict != nil
}

// markDelivered sends the steps so far first, since the comments take their place in the transcript from this call.
func (r *run) markDelivered(told comments) {
	if len(told.list) == 0 {
		return
	}
	r.inbox.remove(told)
	r.sendSteps()
	delivery := wire.DeliveredComments{Cursor: told.cursor}
	for _, comment := range told.list {
		delivery.CommentIDs = append(delivery.CommentIDs, comment.ID)
	}
	if err := r.client.MarkDelivered(r.reporting, r.Run.ID, delivery); err != nil {
		r.note("The agent has %s, but the server was not told: %v", say.Count(len(told.list), "comment"), err)
	}
}
