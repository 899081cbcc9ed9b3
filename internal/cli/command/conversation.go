package command

import (
	"context"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Requests returns a run's requests for permission that wait for an answer.
func Requests(ctx context.Context, c *client.Client, runID string) (requests []wire.Step, _ error) {
	for step, err := range c.Steps(ctx, runID) {
		if err != nil {
			return nil, err
		}
		if step.Asks() {
			requests = append(requests, step)
		}
	}
	return requests, nil
}

// MissedWarning warns of those among a card's comments that its agent was not given, or is "".
func MissedWarning(comments []wire.Comment) string {
	var missed int
	for _, comment := range comments {
		if comment.Delivery == wire.DeliveryMissed && comment.Asks == "" {
			missed++
		}
	}
	return say.Missed(missed)
}

// WarnOfMissed tells the reviewer of a card if its agent was not given some comments.
func (a *Action) WarnOfMissed(ctx context.Context, task wire.Task) error {
	if a.AsJSON || task.State != wire.StateReview {
		return nil
	}
	comments, err := client.Collect(a.Client.Comments(ctx, task.ID))
	if warning := MissedWarning(comments); warning != "" {
		a.Hint("%s `planboard show %d` says which.", warning, task.Number)
	}
	return err
}
