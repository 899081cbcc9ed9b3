package mcp

import (
	"cmp"
	"reflect"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// aboutInRun describes tools to a run's own token, which pays for the list in every run. Its prompt says how to report,
// and it needs no ids. Arguments have no descriptions there, so these say what the names do not.
var aboutInRun = map[string]string{
	"kanban_heartbeat": "Show a one-line note on your task, and get new comments. On run_ended, stop. No tool needs the id of your own run, task or plan.",
	"kanban_complete":  "Finish once the work is really done, then stop. summary is for reviewers and later tasks. findings are for a review: a blocking one sends the work back.",
	"kanban_fail":      "End without the work done, then stop. error is for the next attempt. The outcome cancelled spends no retry.",
	"kanban_block":     "End because only a person can take it further, then stop. reason is your question.",
	"kanban_comment":   "Comment on your task. If you need an answer, use kanban_block.",
	"kanban_create": "Add a follow-up task; leave status out. deps must be done first. due is YYYY-MM-DD. A higher priority comes first. " +
		"Only people set workspace, paths, check, needs_review and max_*.",
	"kanban_show":  `Read a task, such as "#12", with its comments and last run. Read what is cut with part, passing next as cursor.`,
	"kanban_diff":  `Read what a task's work changes. since is an earlier commit, or "review".`,
	"kanban_plans": "List the boards that you see.",
	"kanban_board": "See the columns and their first tasks. For more, pass next to kanban_list as cursor.",
	"kanban_list":  "Find tasks. q is text to look for, and status a column.",
	"kanban_wait":  "Wait for events after the seq since. wait_s is 50 at most.",

	"exit_plan_mode": "Put your session's plan, or the named document, up for review. On a planning task, then call kanban_complete.",
	"write_plan": "Write a shared Markdown document, named in a-z, 0-9, - and _. Once approved, each item such as " +
		"`- [ ] T2 Title @assignee #label ~effort +capability (depends on T1)` becomes a task. Then call exit_plan_mode.",
}

// listedInRun returns a tool as a run's token sees it: with the same arguments, and less text.
func listedInRun(whole *sdk.Tool, args listing, structs []reflect.Type) *sdk.Tool {
	schema := args.inputSchema(structs...)
	for _, property := range schema.Properties {
		property.Description = ""
	}
	short := *whole
	short.Description, short.InputSchema = cmp.Or(aboutInRun[whole.Name], whole.Description), schema
	return &short
}
