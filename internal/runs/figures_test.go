package runs_test

import (
	"testing"

	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestTenRunsOfTenCentsReachACapOfADollar(t *testing.T) {
	w := apptest.New(t)
	ops := w.Agent("ops")
	w.Set(`"caps": {"usd_per_day": 1}`)
	for range 10 {
		w.Complete(ops, start(w, ops), `"usage": {"cost_usd": 0.1}`)
	}
	w.Card("the eleventh")
	expect.Equal(t, "a claim gets nothing", w.Claim(ops) == nil, true)
	expect.Equal(t, "spent", apptest.Try(w.Runs.Spent(w.Ctx, ops, w.Plan.ID)).OK(t), wire.Spent{CostUSD: 1})
	expect.Contains(t, apptest.Try(w.Runs.Digest(w.Ctx, ops, w.Plan.ID, "24h")).OK(t).CapReached, "the cap is $1.00")
}

func TestTheLastReportWithUsageSaysWhetherThatIsIncomplete(t *testing.T) {
	w := apptest.New(t)
	ops := w.Agent("ops")
	for last, incomplete := range map[string]bool{`"summary": "no usage"`: true, `"usage": {"input_tokens": 9}`: false} {
		claimed := start(w, ops)
		apptest.Try(w.Runs.Heartbeat(w.Ctx, ops, claimed.Run.ID, wire.Heartbeat{Usage: wire.Usage{InputTokens: 5, Incomplete: true}})).OK(t)
		expect.Equal(t, last, w.Complete(ops, claimed, last).Usage.Incomplete, incomplete)
	}
	expect.Equal(t, "spent", apptest.Try(w.Runs.Spent(w.Ctx, ops, w.Plan.ID)).OK(t), wire.Spent{Tokens: 14, Unpriced: 2, Incomplete: 1})
}

func TestAPromptSaysWhatACommentWasFor(t *testing.T) {
	w := apptest.New(t)
	ops := w.Agent("ops")
	first := start(w, ops, `"needs_review": true`)
	ref := tasks.Ref{ID: first.Task.ID}
	apptest.Try(w.Runs.Block(w.Ctx, ops, first.Run.ID, wire.RunBlock{Reason: "Which port?"})).OK(t)
	w.Comment(w.Admin, ref.ID, "Let me ask.")
	apptest.Try(w.Tasks.Unblock(w.Ctx, w.Admin, ref, wire.Reason{Reason: "8080"})).OK(t)
	w.Complete(ops, w.Claim(ops))
	apptest.Try(w.Tasks.RequestChanges(w.Ctx, w.Admin, ref, wire.ReviewComment{Comment: "Make it a flag."})).OK(t)

	expect.Contains(t, w.Claim(ops).Context.Text,
		"## Changes requested by ", "asks for this:\n\nMake it a flag.",
		"## Answer by ", "Which port?\n```\n\nThe answer:\n\n8080",
		"## Comment by ", "UTC\n\nLet me ask.")
}
