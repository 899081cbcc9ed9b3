package client

import (
	"context"
	"iter"
	"net/http"
	"strconv"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// Allocate says who should do the tasks that nobody has. With Apply, it assigns them.
func (c *Client) Allocate(ctx context.Context, planID string, in wire.Allocate) (wire.Allocation, error) {
	return call[wire.Allocation](ctx, c, write(http.MethodPost, path("/plans/%s/allocate", planID), in))
}

// Schedule searches for the schedule that finishes soonest. With Apply, it assigns and orders the tasks by it.
func (c *Client) Schedule(ctx context.Context, planID string, in wire.ScheduleSearch) (wire.Schedule, error) {
	return call[wire.Schedule](ctx, c, write(http.MethodPost, path("/plans/%s/schedule", planID), in))
}

// Forecast says what will happen when, as the plan stands.
func (c *Client) Forecast(ctx context.Context, planID string) (wire.Schedule, error) {
	return call[wire.Schedule](ctx, c, get(path("/plans/%s/forecast", planID), nil))
}

// Conflicts lists a plan's conflicts.
func (c *Client) Conflicts(ctx context.Context, planID string) iter.Seq2[wire.PlanConflict, error] {
	return pages[wire.PlanConflict](ctx, c, path("/plans/%s/conflicts", planID), nil)
}

// ResolveConflicts says what would fix a plan's conflicts. With Apply, it does that.
func (c *Client) ResolveConflicts(ctx context.Context, planID string, in wire.Resolve) (wire.Resolution, error) {
	return call[wire.Resolution](ctx, c, write(http.MethodPost, path("/plans/%s/conflicts/resolve", planID), in))
}

// Progress says how far a plan has got.
func (c *Client) Progress(ctx context.Context, planID string) (wire.Progress, error) {
	return call[wire.Progress](ctx, c, get(path("/plans/%s/progress", planID), nil))
}

// Outlook says when some of a plan's tasks will be done, and what they will cost.
func (c *Client) Outlook(ctx context.Context, planID string, in wire.OutlookQuery) (wire.Outlook, error) {
	return call[wire.Outlook](ctx, c, get(path("/plans/%s/outlook", planID), query(map[string]string{
		"milestone": in.Milestone, "label": in.Label, "doc": in.Doc, "parent_id": in.ParentID, "due": in.Due, "seed": strconv.Itoa(in.Seed),
	})))
}

// OutlookRecord says how a plan's outlook would have done at past dates.
func (c *Client) OutlookRecord(ctx context.Context, planID string) (wire.OutlookRecord, error) {
	return call[wire.OutlookRecord](ctx, c, get(path("/plans/%s/outlook/record", planID), nil))
}

// Merge unites several sets of cards in a draft document.
func (c *Client) Merge(ctx context.Context, planID string, in wire.Merge) (wire.Merged, error) {
	return call[wire.Merged](ctx, c, write(http.MethodPost, path("/plans/%s/merge", planID), in))
}

// RemoveAgent takes an agent out of the registry, and frees its tasks.
func (c *Client) RemoveAgent(ctx context.Context, name string) (wire.Leaver, error) {
	return call[wire.Leaver](ctx, c, write(http.MethodDelete, path("/agents/%s", name), nil))
}

// SendMessage puts a message in a plan's log.
func (c *Client) SendMessage(ctx context.Context, planID string, in wire.NewMessage, options ...WriteOption) (wire.Sent, error) {
	return call[wire.Sent](ctx, c, write(http.MethodPost, path("/plans/%s/messages", planID), in, options...))
}

// Messages reads the next page of messages. If it is empty, it waits for up to WaitS.
func (c *Client) Messages(ctx context.Context, planID string, in wire.MessageFilter) ([]wire.Message, error) {
	wait := time.Duration(in.WaitS * float64(time.Second))
	r := get(path("/plans/%s/messages", planID), query(map[string]string{
		"to": in.To, "all": strconv.FormatBool(in.All), "since": strconv.FormatInt(in.Since, 10), "wait_s": seconds(wait),
	}))
	r.wait = wait
	page, err := call[wire.List[wire.Message]](ctx, c, r)
	return page.Items, err
}

// Negotiations lists those that are open.
func (c *Client) Negotiations(ctx context.Context, planID string) iter.Seq2[wire.Negotiation, error] {
	return pages[wire.Negotiation](ctx, c, path("/plans/%s/negotiations", planID), nil)
}

// Negotiation reads one, with what it proposes.
func (c *Client) Negotiation(ctx context.Context, planID, id string) (wire.Negotiation, error) {
	return call[wire.Negotiation](ctx, c, get(path("/plans/%s/negotiations/%s", planID, id), nil))
}

// Resources lists those that are declared, held or asked for.
func (c *Client) Resources(ctx context.Context, planID string) iter.Seq2[wire.Resource, error] {
	return pages[wire.Resource](ctx, c, path("/plans/%s/resources", planID), nil)
}

// DeclareResource says how many units a resource has.
func (c *Client) DeclareResource(ctx context.Context, planID, name string, units int) (wire.Resource, error) {
	return call[wire.Resource](ctx, c, write(http.MethodPut, path("/plans/%s/resources/%s", planID, name), wire.ResourceUnits{Units: wire.Set(units)}))
}

// ForgetResource undoes DeclareResource.
func (c *Client) ForgetResource(ctx context.Context, planID, name string) (wire.Resource, error) {
	return call[wire.Resource](ctx, c, write(http.MethodDelete, path("/plans/%s/resources/%s", planID, name), nil))
}
