package client

import (
	"context"
	"iter"
	"net/http"
	"strconv"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// Claim starts a run at the plan's next ready task. It returns nil if nothing is ready within claim.WaitS.
func (c *Client) Claim(ctx context.Context, planID string, claim wire.Claim) (*wire.Claimed, error) {
	r := write(http.MethodPost, path("/plans/%s/claim", planID), claim)
	r.wait = time.Duration(claim.WaitS * float64(time.Second))
	return call[*wire.Claimed](ctx, c, r)
}

// Run reads a run.
func (c *Client) Run(ctx context.Context, id string) (wire.Run, error) {
	return call[wire.Run](ctx, c, get(path("/runs/%s", id), nil))
}

// Runs lists every attempt at a task, oldest first.
func (c *Client) Runs(ctx context.Context, taskID string) iter.Seq2[wire.Run, error] {
	return pages[wire.Run](ctx, c, path("/tasks/%s/runs", taskID), nil)
}

// Heartbeat renews a run's lease. Once the run is over it fails with run_ended, and the work should stop.
func (c *Client) Heartbeat(ctx context.Context, runID string, beat wire.Heartbeat) (wire.Run, error) {
	// A repeat does no harm, so it needs no key for the server to store.
	return call[wire.Run](ctx, c, request{method: http.MethodPost, path: path("/runs/%s/heartbeat", runID), body: beat})
}

// Complete ends a run with its work done.
func (c *Client) Complete(ctx context.Context, runID string, completion wire.Completion) (wire.Run, error) {
	return call[wire.Run](ctx, c, write(http.MethodPost, path("/runs/%s/complete", runID), completion))
}

// Fail ends a run without its work done.
func (c *Client) Fail(ctx context.Context, runID string, failure wire.Failure) (wire.Run, error) {
	return call[wire.Run](ctx, c, write(http.MethodPost, path("/runs/%s/fail", runID), failure))
}

// BlockRun ends a run that needs a person, and blocks its task.
func (c *Client) BlockRun(ctx context.Context, runID string, block wire.RunBlock) (wire.Run, error) {
	return call[wire.Run](ctx, c, write(http.MethodPost, path("/runs/%s/block", runID), block))
}

// HandOff reports the work of a supervised run that someone else has ended. Store its output and its files first.
func (c *Client) HandOff(ctx context.Context, runID string, in wire.Handoff) (wire.Run, error) {
	return call[wire.Run](ctx, c, write(http.MethodPost, path("/runs/%s/handoff", runID), in))
}

// AppendLog stores up to 256 kB of the output of a run that is open, or whose handoff is due.
func (c *Client) AppendLog(ctx context.Context, runID string, chunk wire.LogChunk) error {
	// The offset makes a repeat harmless, so it needs no key.
	_, err := c.send(ctx, request{method: http.MethodPost, path: path("/runs/%s/log", runID), body: chunk})
	return err
}

// Log reads a run's output from an offset. If there is none yet, it waits up to wait for some.
func (c *Client) Log(ctx context.Context, runID string, offset int64, wait time.Duration) (wire.Log, error) {
	r := get(path("/runs/%s/log", runID), query(map[string]string{"offset": strconv.FormatInt(offset, 10), "wait_s": seconds(wait)}))
	r.wait = wait
	return call[wire.Log](ctx, c, r)
}

// AddArtifact stores a file of up to 10 MB with a run that is open, or whose handoff is due.
func (c *Client) AddArtifact(ctx context.Context, runID string, artifact wire.NewArtifact) (wire.Artifact, error) {
	return call[wire.Artifact](ctx, c, write(http.MethodPost, path("/runs/%s/artifacts", runID), artifact))
}

// Artifact reads the content of a stored file.
func (c *Client) Artifact(ctx context.Context, id string) ([]byte, error) {
	return c.send(ctx, get(path("/artifacts/%s", id), nil))
}
