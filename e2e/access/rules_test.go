package access

import "strings"

// rule says who may call something. In a plan, those who cannot see it are told that there is no such thing.
type rule struct {
	inPlan bool
	admits func(caller) bool
}

// The rules that ask for no caller.
var (
	anyone  = &rule{}
	ownKey  = &rule{} // a share's secret, a link's code or the metrics token, and no other credential
	carrier = &rule{} // it carries MCP's tools or A2E's messages, which have rules of their own
)

var (
	known        = &rule{false, func(caller) bool { return true }}
	someMember   = &rule{false, func(c caller) bool { return c.onServer >= member || c.onPlan >= member }}
	planMaker    = &rule{false, func(c caller) bool { return c.onServer >= member && !c.confined }}
	serverAdmin  = &rule{false, func(c caller) bool { return c.onServer == admin && !c.confined }}
	tokenManager = &rule{false, func(c caller) bool { return c.person || c.onServer == admin }}
	person       = &rule{false, func(c caller) bool { return c.person }}

	reader     = &rule{true, func(caller) bool { return true }}
	visitor    = &rule{true, func(c caller) bool { return c.person }}
	copier     = &rule{true, planMaker.admits}
	worker     = &rule{true, func(c caller) bool { return c.onPlan >= member || c.run }}
	planMember = &rule{true, func(c caller) bool { return c.onPlan >= member }}
	trusted    = &rule{true, func(c caller) bool { return c.onPlan == admin || c.onPlan == member && c.person }}
	runOwner   = &rule{true, func(c caller) bool { return c.onPlan == admin || c.claimer || c.run }}
	author     = &rule{true, func(c caller) bool { return c.claimer }} // of the world's comment
	runner     = &rule{true, func(c caller) bool { return c.claimer }}
	reporter   = &rule{true, func(c caller) bool { return c.onPlan == admin || c.claimer }}
	onlooker   = &rule{true, func(c caller) bool { return !c.run }}
	lender     = &rule{true, serverAdmin.admits} // of a forge's token
	planAdmin  = &rule{true, func(c caller) bool { return c.onPlan == admin }}
)

// stated has the rule of every route, tool and message. "api" stands for /api/v1, "plan" for /plans/{id},
// "doc" for /plans/{id}/docs/{name}, and "task" for /tasks/{id}.
var stated = map[*rule]string{
	anyone: `GET /healthz, GET /readyz, GET /static/*, GET /embed.js, GET /manifest.json, GET /serviceworker.js, GET api/docs, GET api/openapi.json,
		GET /forgot-password, POST /forgot-password, GET /signin, POST /signin, GET /signin/oidc, GET /signin/oidc/callback`,
	ownKey: `GET /metrics, POST /forges/{name}/webhook, GET /in/{secret}, POST /in/{secret}, GET /setup, POST /setup, GET /invitation, POST /invitation, GET /password, POST /password, GET /unsubscribe, POST /unsubscribe,
		GET /s/{secret}, GET /s/{secret}/live, GET /s/{secret}/board.json, GET /s/{secret}/badge.svg, GET /s/{secret}/charts/{chart}`,
	carrier: `POST /session, GET /stream, POST /send, POST /a2e/session, GET /a2e/stream, POST /a2e/send, POST /mcp,
		A2E handshake/req, A2E ping, A2E shutdown`,

	known: `GET /search, GET /my-cards, GET /inbox, POST /inbox, GET api/search, GET api/me/tasks, GET api/inbox,
		GET api/me, GET api/plans, GET api/boards, GET api/overview, GET api/agents, GET api/agents/{name}, GET /agents/{name},
		GET /, GET /plans, GET /plans/archived, GET /overview, GET /agents, GET /connect, POST /signout,
		GET api/prices, MCP kanban_plans, MCP kanban_team, A2E planning/plan/list`,
	someMember: `PUT api/agents/{name}, PATCH api/agents/{name}, DELETE api/agents/{name}, PUT api/agents/{name}/pause, DELETE api/agents/{name}/presence`,
	planMaker:  `POST api/plans, POST api/imports, GET /import, POST /import, GET /plans/new, POST /plans, MCP kanban_create_plan, A2E planning/plan/create`,
	serverAdmin: `POST /agents/{name},
		PUT api/prices/{model}, DELETE api/prices/{model}, GET /prices, POST /prices, POST /prices/remove,
		GET api/forges, GET api/forges/{name}, PUT api/forges/{name}, DELETE api/forges/{name},
		GET api/people, PATCH api/people/{person}, POST api/people/{person}/password-link, GET api/audit,
		GET api/invitations, POST api/invitations, DELETE api/invitations/{id},
		GET /people, POST /people/{id}, POST /people/{id}/password-link, GET /audit, POST /invitations, POST /invitations/{id}/revoke`,
	tokenManager: `GET api/tokens, POST api/tokens, GET /tokens, POST /tokens`,
	person: `DELETE api/inbox/{item}, GET api/profile/notifications, PATCH api/profile/notifications, POST /profile/notifications,
		GET api/devices, POST api/devices, POST api/devices/test, DELETE api/devices/{id}, GET /devices, POST /devices, POST /devices/test, POST /devices/{id}/remove,
		GET api/profile, PATCH api/profile, PUT api/profile/password, GET api/sessions, DELETE api/sessions/{id},
		GET /profile, POST /profile, POST /profile/password, POST /sessions/{id}/end`,

	visitor: `POST task/watch, POST task/unwatch, PUT api/plan/visit, POST plan/visit`,
	copier:  `POST api/plan/copy, GET plan/copy, POST plan/copy`,
	reader: `GET api/plan/repos, GET plan/list, GET plan/matching, GET plan/replay,
		GET api/plan/milestones, GET api/plan/milestones/{milestone}, GET api/plan/milestones/{milestone}/burn-up,
		GET plan/milestones, GET plan/milestones/{milestone},
		GET api/plan/views, GET api/plan/visitors, GET api/task/watchers, GET api/plan/news, GET api/plan/replay, GET api/task/attachments, GET api/task/attachments/{attachment},
		GET api/plan, GET api/plan/board, GET api/plan/tasks, GET api/plan/events, GET api/plan/live, GET api/plan/charts, GET api/plan/export, GET api/plan/imports, GET plan/data,
		GET api/plan/assignees, GET api/plan/diagnostics, GET api/plan/digest, GET api/plan/spent, GET api/plan/progress,
		GET api/plan/outlook, GET api/plan/outlook/record, GET plan/outlook, GET plan/outlook/record, GET plan/calendar, GET api/plan/recurring, GET plan/recurring,
		GET api/plan/conflicts, GET api/plan/forecast, GET api/plan/resources, GET api/plan/messages, GET api/plan/negotiations,
		GET api/plan/negotiations/{negotiation}, GET api/plan/session-plan,
		GET api/plan/docs, GET api/doc, GET api/doc/diff, GET api/doc/lines, GET api/doc/review, GET api/doc/revisions,
		GET api/doc/revisions/{revision}, GET api/task, GET api/task/comments, GET api/task/events, GET api/task/runs,
		GET api/task/diff, GET api/task/diff/file, GET api/task/diff/content, GET api/task/threads, GET api/threads/{id},
		GET api/runs/{id}, GET api/runs/{id}/log, GET api/runs/{id}/steps, GET api/artifacts/{id},
		GET plan, GET plan/board, GET plan/cards, GET plan/live, GET plan/archived, GET plan/charts, GET plan/digest, GET plan/connect,
		GET plan/docs, GET doc, GET doc/history, GET doc/revisions/{revision},
		GET plan/planner, GET plan/planner/graph, GET plan/planner/messages, GET plan/planner/team,
		GET task, GET task/panel, GET task/matches, GET /runs/{id}/diff, GET /runs/{id}/log, GET /runs/{id}/steps, GET plan/doing, GET plan/cap,
		GET api/plan/triage, GET api/plan/similar, GET api/task/duplicates, GET plan/triage, GET task/similar,
		GET api/plan/costs, GET api/plan/costs.csv, GET api/task/cost, GET plan/costs,
		GET api/doc/feature, GET api/task/feature, GET doc/feature, GET task/feature,
		GET task/review, GET task/review/state, GET task/review/file, POST task/review/places,
		MCP kanban_board, MCP kanban_list, MCP kanban_show, MCP kanban_diff, MCP kanban_wait, MCP kanban_messages,
		MCP list_plans, MCP read_plan, MCP get_plan_status, MCP read_session_plan,
		A2E planning/plan/board, A2E planning/task/list`,
	worker: `POST api/plan/tasks/quick,
		POST api/plan/tasks, POST api/plan/tasks/batch, POST api/task/comments, POST api/plan/messages, POST api/threads/{id}/replies,
		PUT api/doc, POST api/doc/request-review, PUT api/plan/session-plan, POST api/plan/session-plan/request-review,
		POST plan/tasks, POST task/comments, POST /threads/{id}/replies, POST task/subtasks, POST plan/planner/messages,
		POST plan/new-doc, POST doc/edit, POST doc/request-review,
		MCP kanban_create, MCP kanban_comment, MCP kanban_reply, MCP kanban_send, MCP write_plan, MCP set_plan_status, MCP write_session_plan,
		MCP exit_plan_mode, A2E planning/task/add`,
	planMember: `POST plan/tasks/edit, POST plan/undo, POST plan/views, POST plan/views/{view}/delete, POST task/tick,
		POST api/plan/milestones, PATCH api/plan/milestones/{milestone}, DELETE api/plan/milestones/{milestone},
		POST api/plan/milestones/{milestone}/close, POST api/plan/milestones/{milestone}/reopen,
		POST plan/milestones, POST plan/milestones/{milestone}, POST plan/milestones/{milestone}/close,
		POST plan/milestones/{milestone}/reopen, POST plan/milestones/{milestone}/delete,
		GET plan/reading, PUT api/task/watchers/{person}, POST task/description,
		POST task/attachments, POST task/attachments/{attachment}/delete, POST task/copy, POST task/transfer,
		POST api/plan/tasks/edit, POST api/plan/undo, POST api/plan/views, DELETE api/plan/views/{view},
		POST api/task/attachments, POST api/task/attachments/upload, DELETE api/task/attachments/{attachment}, POST api/task/copy, POST api/task/transfer,
		POST api/plan/claim, POST api/plan/retry, POST api/plan/decompose, POST api/plan/merge,
		POST api/plan/allocate, POST api/plan/conflicts/resolve, POST api/plan/schedule,
		POST api/task/close, POST task/close, POST task/duplicate, POST plan/triage,
		PATCH api/task, DELETE api/task, POST api/task/restore, POST api/task/move, POST api/task/block, POST api/task/unblock, PUT api/task/branch,
		PUT api/task/collisions, PUT api/task/deps/{dep}, DELETE api/task/deps/{dep}, DELETE api/doc, POST api/doc/restore,
		POST task, POST task/move, POST task/archive, POST task/restore, POST task/block, POST task/unblock, POST task/answer,
		POST task/stop, POST task/retry, POST task/deps, POST task/deps/remove, POST task/parent, POST task/parent/remove, POST plan/retry,
		GET plan/new-doc, POST plan/preview-doc, GET plan/break-down, POST plan/break-down,
		GET doc/edit, GET doc/approve, POST doc/delete, POST doc/restore,
		GET plan/planner/allocate, GET plan/planner/resolve, GET plan/planner/schedule,
		POST plan/planner/allocate, POST plan/planner/resolve, POST plan/planner/schedule, POST plan/planner/merge, POST plan/planner/team,
		MCP kanban_claim, MCP kanban_update, MCP kanban_planner, MCP kanban_merge, MCP delete_plan, A2E planning/task/update`,
	trusted: `POST api/plan/recurring, PATCH api/plan/recurring/{recurring}, DELETE api/plan/recurring/{recurring},
		POST plan/recurring, POST plan/recurring/{recurring}, POST plan/recurring/{recurring}/pause, POST plan/recurring/{recurring}/delete,
		GET api/task/origin-edit, POST api/task/origin-edit, POST task/origin-edit,
		POST api/task/approve, POST api/task/take-branch, POST api/task/request-changes, POST api/doc/approve, POST api/doc/request-changes, POST api/doc/apply,
		PUT api/plan/resources/{name}, DELETE api/plan/resources/{name}, PATCH api/threads/{id}, POST api/runs/{id}/steps/{step}/answer,
		POST api/doc/feature/approve, POST api/doc/feature/recheck, POST api/task/feature/approve, POST api/task/feature/recheck, POST doc/feature, POST task/feature,
		POST task/approve, POST task/take-branch, POST task/request-changes, POST task/discard, POST doc/approve, POST doc/request-changes,
		POST task/review, POST task/permission, POST /threads/{id}/resolve, POST plan/connect, POST plan/planner/resources, MCP kanban_review, MCP apply_plan`,
	runOwner: `POST api/runs/{id}/heartbeat, POST api/runs/{id}/log, POST api/runs/{id}/artifacts, POST api/runs/{id}/artifacts/upload,
		POST api/runs/{id}/complete, POST api/runs/{id}/fail, POST api/runs/{id}/block, GET api/runs/{id}/steering,
		MCP kanban_heartbeat, MCP kanban_complete, MCP kanban_fail, MCP kanban_block`,
	reporter: `POST api/runs/{id}/contents, POST api/runs/{id}/steps, POST api/runs/{id}/delivered, PUT api/runs/{id}/session`,
	lender:   `PUT api/plan/repos/{name}, POST plan/repos, POST plan/repos/edit, POST plan/forges, POST plan/forges/remove`,
	onlooker: `PUT api/task/diff/viewed, POST task/review/viewed`,
	runner:   `POST api/runs/{id}/handoff`,
	author:   `PATCH api/comments/{id}, DELETE api/comments/{id}, POST task/comments/{comment}, POST task/comments/{comment}/delete`,
	planAdmin: `DELETE api/task/watchers/{person},
		PATCH api/plan, DELETE api/plan, POST api/plan/restore, POST api/plan/purge, POST api/task/purge, POST plan/purge, POST task/purge,
		POST api/plan/imports/{import}/undo, GET plan/imports/{import}/undo, POST plan/imports/{import}/undo,
		POST api/plan/columns, PATCH api/plan/columns/{column}, DELETE api/plan/columns/{column},
		GET api/plan/members, PUT api/plan/members/{person}, DELETE api/plan/members/{person}, DELETE api/tokens/{id},
		GET api/plan/shares, POST api/plan/shares, PATCH api/shares/{id}, DELETE api/shares/{id},
		DELETE api/plan/repos/{name}, GET plan/repos, POST plan/repos/remove,
		GET api/plan/webhooks, POST api/plan/webhooks, GET api/webhooks/{id}, PATCH api/webhooks/{id}, DELETE api/webhooks/{id},
		GET api/webhooks/{id}/deliveries, POST api/webhooks/{id}/deliveries/{delivery}/redeliver,
		GET plan/settings, POST plan/settings, POST plan/policy, POST plan/workflow, POST plan/planner/pace, POST plan/calendar,
		POST plan/pause, POST plan/resume, POST plan/archive, POST plan/restore,
		POST plan/columns, POST plan/columns/{column}, POST plan/columns/{column}/move, POST plan/columns/{column}/remove,
		GET plan/access, POST plan/access, POST plan/members, POST plan/members/{person}/remove,
		GET /tokens/{id}/first-call, POST /tokens/{id}/revoke,
		GET plan/shares, POST plan/shares, GET plan/shares/{share}, POST plan/shares/{share}, POST plan/shares/{share}/revoke,
		GET api/plan/intakes, POST api/plan/intakes, DELETE api/plan/intakes/{intake}, GET plan/intakes, POST plan/intakes, POST plan/intakes/{intake}/revoke,
		GET plan/webhooks, POST plan/webhooks, GET /webhooks/{id}, POST /webhooks/{id}, POST /webhooks/{id}/delete,
		POST /webhooks/{id}/deliveries/{delivery}/redeliver`,
}

// rules returns stated by each thing's full name.
func rules() map[string]*rule {
	long := map[string]string{"": "", "api": "/api/v1", "plan": "/plans/{id}", "doc": "/plans/{id}/docs/{name}", "task": "/tasks/{id}"}
	all := map[string]*rule{}
	for r, list := range stated {
		for entry := range strings.SplitSeq(list, ",") {
			method, name, _ := strings.Cut(strings.TrimSpace(entry), " ")
			if method != "MCP" && method != "A2E" {
				parts := strings.Split(name, "/")
				for i, part := range parts {
					if full, short := long[part]; short && (i == 0 || i == 1 && strings.HasPrefix(name, "api/")) {
						parts[i] = full
					} else {
						parts[i] = "/" + part
					}
				}
				name = strings.Join(parts, "")
			}
			all[method+" "+name] = r
		}
	}
	return all
}
