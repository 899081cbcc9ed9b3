package client

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/planboard-dev/planboard/wire"
)

// Diff lists the files that a task's work changes. The one that in.Path names has its hunks.
func (c *Client) Diff(ctx context.Context, taskID string, in wire.DiffQuery) (wire.Diff, error) {
	return call[wire.Diff](ctx, c, get(path("/tasks/%s/diff", taskID), diffQuery(in)))
}

// DiffFile returns the one file that in.Path names, with its hunks.
func (c *Client) DiffFile(ctx context.Context, taskID string, in wire.DiffQuery) (wire.DiffFile, error) {
	return call[wire.DiffFile](ctx, c, get(path("/tasks/%s/diff/file", taskID), diffQuery(in)))
}

func diffQuery(in wire.DiffQuery) url.Values {
	return query(map[string]string{"path": in.Path, "commit": in.Commit, "since": in.Since, "context": positive(in.Context)})
}

// DownloadContent writes one side of a changed file. After an error, what has been written is not whole.
func (c *Client) DownloadContent(ctx context.Context, taskID string, in wire.ContentQuery, to io.Writer) error {
	side := query(map[string]string{"path": in.Path, "side": string(in.Side), "commit": in.Commit})
	return c.download(ctx, get(path("/tasks/%s/diff/content", taskID), side), to)
}

// MarkViewed marks a changed file as viewed by the caller, or takes the mark off.
func (c *Client) MarkViewed(ctx context.Context, taskID string, in wire.ViewedFile, options ...WriteOption) (wire.ViewedFile, error) {
	return call[wire.ViewedFile](ctx, c, write(http.MethodPut, path("/tasks/%s/diff/viewed", taskID), in, options...))
}

// UploadContents stores a zip of that size, up to 10 MB, of the files that a run changed. The run's own token cannot.
func (c *Client) UploadContents(ctx context.Context, runID string, archive io.ReaderAt, size int64, options ...WriteOption) (wire.StoredContents, error) {
	r := upload(path("/runs/%s/contents", runID), "", archive, size, options)
	r.query = nil
	return call[wire.StoredContents](ctx, c, r)
}

// Threads returns all the threads on a task's lines, oldest first.
func (c *Client) Threads(ctx context.Context, taskID string, in wire.ThreadQuery) ([]wire.Thread, error) {
	filter := query(map[string]string{"commit": in.Commit})
	if in.Open {
		filter.Set("open", "true")
	}
	list, err := call[wire.List[wire.Thread]](ctx, c, get(path("/tasks/%s/threads", taskID), filter))
	return list.Items, err
}

// Thread returns one thread.
func (c *Client) Thread(ctx context.Context, id string) (wire.Thread, error) {
	return call[wire.Thread](ctx, c, get(path("/threads/%s", id), nil))
}

// Reply adds a reply to a thread. A run's own token may, on its own task.
func (c *Client) Reply(ctx context.Context, threadID string, in wire.NewReply, options ...WriteOption) (wire.ThreadReply, error) {
	return call[wire.ThreadReply](ctx, c, write(http.MethodPost, path("/threads/%s/replies", threadID), in, options...))
}

// UpdateThread resolves a thread, or opens it again. The token that did the work cannot.
func (c *Client) UpdateThread(ctx context.Context, id string, patch wire.ThreadPatch, options ...WriteOption) (wire.Thread, error) {
	return call[wire.Thread](ctx, c, write(http.MethodPatch, path("/threads/%s", id), patch, options...))
}
