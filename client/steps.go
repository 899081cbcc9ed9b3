package client

import (
	"context"
	"iter"
	"net/http"
	"strconv"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// ReportSteps adds to the transcript of a run that is open, or whose handoff is due. Send one report at a time, each with the
// next Batch, and repeat a report unchanged until it is accepted. The server does not redact.
//
// To ask a person for consent, report a step of the kind permission with its options, and wait for the answer in Steering. To
// stop asking, report that step as failed.
func (c *Client) ReportSteps(ctx context.Context, runID string, report wire.StepReport) error {
	// The batch's number makes a repeat harmless, so it needs no key.
	_, err := c.send(ctx, request{method: http.MethodPost, path: path("/runs/%s/steps", runID), body: report})
	return err
}

// Steps lists a run's transcript, in order.
func (c *Client) Steps(ctx context.Context, runID string) iter.Seq2[wire.Step, error] {
	return pages[wire.Step](ctx, c, path("/runs/%s/steps", runID), nil)
}

// StepsAfter reads the steps that have come or changed since a revision, which is 0 at first. If there are none yet, it waits up
// to wait for some.
func (c *Client) StepsAfter(ctx context.Context, runID string, revision int64, wait time.Duration) (wire.Steps, error) {
	r := get(path("/runs/%s/steps", runID), query(map[string]string{"after": strconv.FormatInt(revision, 10), "wait_s": seconds(wait)}))
	r.wait = wait
	return call[wire.Steps](ctx, c, r)
}

// AnswerStep answers a request for permission. Only people and admins may. It fails with already_answered or request_closed if
// the request no longer waits.
func (c *Client) AnswerStep(ctx context.Context, runID, stepID string, answer wire.NewStepAnswer) (wire.Step, error) {
	return call[wire.Step](ctx, c, write(http.MethodPost, path("/runs/%s/steps/%s/answer", runID, stepID), answer))
}

// Steering reads what people have said to a run since a cursor: comments, interrupts, and answers to its requests for permission.
// The empty cursor is the moment of the claim. If there is nothing yet, it waits up to wait, and returns as soon as there is, or
// the run ends. Reading changes nothing, and does not renew the lease.
func (c *Client) Steering(ctx context.Context, runID, cursor string, wait time.Duration) (wire.Steering, error) {
	r := get(path("/runs/%s/steering", runID), query(map[string]string{"cursor": cursor, "wait_s": seconds(wait)}))
	r.wait = wait
	return call[wire.Steering](ctx, c, r)
}

// MarkDelivered says that a run's agent has been given some comments, as a prompt. Each becomes a step of the kind person, so
// report the steps before it first. Writing a comment to a file that the agent may never read is no delivery. The comments in a
// claim's context are delivered already.
func (c *Client) MarkDelivered(ctx context.Context, runID string, delivery wire.DeliveredComments) error {
	_, err := c.send(ctx, write(http.MethodPost, path("/runs/%s/delivered", runID), delivery))
	return err
}

// SetSession records the session that an open run works in, in place of any that it had. Call it as soon as the id is known, and
// also to say why the session that the claim offered was not resumed. Later claims of the task get it as Context.Session, and
// the task waits a little for this agent before another may take it.
func (c *Client) SetSession(ctx context.Context, runID string, session wire.AgentSession) (wire.Run, error) {
	return call[wire.Run](ctx, c, write(http.MethodPut, path("/runs/%s/session", runID), session))
}
