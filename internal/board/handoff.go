package board

import (
	"cmp"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// The limits on what a run reports.
const (
	MaxNoteChars   = 500
	MaxReportBytes = 64 << 10
)

// CleanOutput returns the end of what a program printed. It is cut rather than refused, since refusing
// would lose the report that it is part of.
func CleanOutput(s string) string {
	return input.Storable(EndOf(s, MaxReportBytes))
}

// CleanReason returns the reason for blocking a task.
func CleanReason(s string) (string, error) {
	return s, cmp.Or(input.CheckFilled("reason", s), input.CheckText("reason", s, MaxReportBytes))
}

// CheckUsage accepts what a run says that it has consumed.
func CheckUsage(usage wire.Usage) error {
	_, in := input.Within[int64]("input_tokens", 0, maxTokens)(usage.InputTokens)
	_, out := input.Within[int64]("output_tokens", 0, maxTokens)(usage.OutputTokens)
	var cached, model, cost error
	if usage.CachedTokens < 0 || usage.CachedTokens > usage.InputTokens {
		cached = fault.Invalid("cached_tokens", "invalid_value", "must be from 0 to input_tokens, which include them")
	}
	if usage.Model != "" {
		model = CheckModelName(usage.Model)
	}
	if usage.CostUSD != nil {
		cost = checkRange("cost_usd", *usage.CostUSD, 0)
	}
	return fault.Within("usage", cmp.Or(in, out, cached, model, cost))
}

// CleanHandoff checks what a run leaves behind. Its commit and branch reach other runners' git commands.
func CleanHandoff(h wire.Handoff) (_ wire.Handoff, err error) {
	if h.Metadata, err = cleanMetadata(h.Metadata); err != nil {
		return h, err
	}
	if h.Branch, err = cleanBranch("branch", h.Branch); err != nil {
		return h, err
	}
	if err := cmp.Or(checkCommit("commit", h.Commit), checkCommit("base_commit", h.BaseCommit), CheckLink("pull_request_url", h.PullRequestURL)); err != nil {
		return h, err
	}
	h.Check.Output = CleanOutput(h.Check.Output)
	return h, cmp.Or(input.CheckText("summary", h.Summary, MaxReportBytes), input.CheckText("check.command", h.Check.Command, maxCheckBytes), CheckUsage(h.Usage))
}
