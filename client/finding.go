package client

import (
	"context"
	"iter"
	"net/http"
	"strconv"

	"github.com/planboard-dev/planboard/wire"
)

// Search finds tasks by their words, or by a number such as #12, newest first.
func (c *Client) Search(ctx context.Context, in wire.Search) iter.Seq2[wire.Hit, error] {
	return pages[wire.Hit](ctx, c, "/search", query(map[string]string{"q": in.Q, "plan_id": in.PlanID, "archived": string(in.Archived)}))
}

// MyTasks lists the caller's unfinished tasks in every plan.
func (c *Client) MyTasks(ctx context.Context) iter.Seq2[wire.Hit, error] {
	return pages[wire.Hit](ctx, c, "/me/tasks", nil)
}

// Inbox reads what needs the caller. today is their date, or "" for that in UTC.
func (c *Client) Inbox(ctx context.Context, today string) (wire.Inbox, error) {
	return c.FindInInbox(ctx, wire.InboxQuery{Today: today})
}

// FindInInbox reads what needs the caller, with every choice that the route has.
func (c *Client) FindInInbox(ctx context.Context, in wire.InboxQuery) (wire.Inbox, error) {
	values := map[string]string{"today": in.Today, "sort": string(in.Sort)}
	if in.Mine {
		values["mine"] = "true"
	}
	return call[wire.Inbox](ctx, c, get("/inbox", query(values)))
}

// DismissInboxItem takes an item out of a person's own inbox.
func (c *Client) DismissInboxItem(ctx context.Context, id string) error {
	_, err := c.send(ctx, write(http.MethodDelete, path("/inbox/%s", id), nil))
	return err
}

// Views lists a plan's saved views.
func (c *Client) Views(ctx context.Context, planID string) ([]wire.SavedView, error) {
	list, err := call[wire.List[wire.SavedView]](ctx, c, get(path("/plans/%s/views", planID), nil))
	return list.Items, err
}

// SaveView keeps a view, in place of any with its name.
func (c *Client) SaveView(ctx context.Context, planID string, in wire.NewSavedView, options ...WriteOption) (wire.SavedView, error) {
	return call[wire.SavedView](ctx, c, write(http.MethodPost, path("/plans/%s/views", planID), in, options...))
}

// DeleteView deletes a saved view.
func (c *Client) DeleteView(ctx context.Context, planID, id string) (wire.SavedView, error) {
	return call[wire.SavedView](ctx, c, write(http.MethodDelete, path("/plans/%s/views/%s", planID, id), nil))
}

// Visitors lists the people who are looking at a plan.
func (c *Client) Visitors(ctx context.Context, planID string) ([]wire.Visitor, error) {
	list, err := call[wire.List[wire.Visitor]](ctx, c, get(path("/plans/%s/visitors", planID), nil))
	return list.Items, err
}

// RecordVisit says where a person is looking, and lists everyone who is.
func (c *Client) RecordVisit(ctx context.Context, planID string, in wire.Visit) ([]wire.Visitor, error) {
	list, err := call[wire.List[wire.Visitor]](ctx, c, write(http.MethodPut, path("/plans/%s/visit", planID), in))
	return list.Items, err
}

// News lists the tasks that others changed since the caller's last visit.
func (c *Client) News(ctx context.Context, planID string) (wire.News, error) {
	return call[wire.News](ctx, c, get(path("/plans/%s/news", planID), nil))
}

// Replay reads a board as it stood after an event, with up to limit tasks in each column, or 100 for 0.
func (c *Client) Replay(ctx context.Context, planID string, seq int64, limit int) (wire.Moment, error) {
	return call[wire.Moment](ctx, c, get(path("/plans/%s/replay", planID), query(map[string]string{"seq": strconv.FormatInt(seq, 10), "limit": positive(limit)})))
}
