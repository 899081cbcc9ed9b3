package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
)

const instructions = `planboard is a live kanban board that you share with people and other agents. A plan is a board, and a task is a card.
Claim a task with kanban_claim before you work on it, call kanban_heartbeat as you go, and end with kanban_complete, kanban_fail or kanban_block.
If a runner started you on a task, it is already yours: leave out run_id and task_id, and stop once you have reported.
Give plan_id only if you see several plans. An idempotency_key makes a repeated write harmless.`

const workLoop = `Work through the ready tasks on the planboard board, one at a time.

1. Call kanban_claim, with wait_s 30 and a lease_s longer than your longest step. If run is null, nothing is ready: say so, and stop.
2. Read context.text. It has the task, its comments, earlier attempts, and what the tasks before it handed over.
3. Do the work. Between steps, call kanban_heartbeat with the run's id and a one-line note. Its answer brings new comments: follow them.
4. If you find other work that needs doing, add it with kanban_create, and keep to your own task.
5. End the run in exactly one way:
   - kanban_complete, once you have checked the work, with a summary that a reviewer and the next task can use;
   - kanban_block, with a precise question, if only a person can take it further;
   - kanban_fail, with what went wrong, if another attempt might do better.
6. Go back to 1.

If a call says run_ended, the task is no longer yours: stop working on it at once. Never move a task to done to finish it, and never work on one that you have not claimed.`

func (d *door) addPrompt() {
	d.server.AddPrompt(&sdk.Prompt{
		Name: "work", Title: "Work on the board", Description: "Claim ready tasks, do them, and hand them back.",
		Arguments: []*sdk.PromptArgument{{Name: "plan_id", Description: "Optional if the token sees one plan."}},
	}, func(ctx context.Context, req *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		prompt := workLoop
		if id := req.Params.Arguments["plan_id"]; ident.Valid(id) {
			prompt += "\n\nThe plan_id is " + id + "."
		} else if id != "" {
			return nil, d.protocolError(ctx, fault.Invalid("plan_id", "invalid_value", "must be a plan's id; kanban_plans lists them"))
		}
		return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: prompt}}}}, nil
	})
}
