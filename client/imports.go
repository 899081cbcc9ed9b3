package client

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"

	"github.com/planboard-dev/planboard/wire"
)

// open makes one try at a request whose answer is a stream. The caller closes it.
func (c *Client) open(ctx context.Context, r request, body io.Reader, size int64) (io.ReadCloser, error) {
	address, err := c.address(r.path, r.query)
	if err != nil {
		return nil, err
	}
	out, err := http.NewRequestWithContext(ctx, r.method, address.String(), body)
	if err != nil {
		return nil, err
	}
	if out.ContentLength = size; r.header != nil {
		out.Header = r.header.Clone()
	}
	out.Header.Set("Authorization", "Bearer "+c.token)
	answer, err := c.http.Do(out)
	if err != nil {
		return nil, c.lost(err)
	}
	if answer.StatusCode != http.StatusOK {
		defer answer.Body.Close()
		return nil, c.refused(answer)
	}
	return answer.Body, nil
}

// Import makes a plan from a file of that size, or updates one. It calls report, unless that is nil, while the
// server works. Ending ctx cancels it.
func (c *Client) Import(ctx context.Context, file io.ReaderAt, size int64, how wire.ImportOptions, report func(wire.ImportProgress), options ...WriteOption) (imported wire.Imported, err error) {
	r := write(http.MethodPost, "/imports", nil, options...)
	r.header.Set("Accept", "application/x-ndjson")
	r.header.Set("Content-Type", "application/octet-stream")
	r.query = query(map[string]string{
		"filename": how.Filename, "name": how.Name, "plan_id": how.PlanID, "source": how.Source, "date_order": how.DateOrder, "columns": how.Columns,
		"sheet": how.Sheet, "encoding": how.Encoding, "headings": how.Headings, "dry_run": strconv.FormatBool(how.DryRun), "keep_commands": strconv.FormatBool(how.KeepCommands),
	})
	err = c.persist(ctx, func() error {
		answer, err := c.open(ctx, r, io.NewSectionReader(file, 0, size), size)
		if err != nil {
			return err
		}
		defer answer.Close()
		for lines := json.NewDecoder(io.LimitReader(answer, maxAnswerBytes)); ; {
			var update wire.ImportUpdate
			switch err := lines.Decode(&update); {
			case err != nil:
				return c.lost(err)
			case update.Problem != nil:
				return update.Problem
			case update.Imported != nil:
				imported = *update.Imported
				return nil
			case update.Progress != nil && report != nil:
				report(*update.Progress)
			}
		}
	})
	return imported, err
}

// Imports lists the latest imports that changed a plan, newest first.
func (c *Client) Imports(ctx context.Context, planID string) ([]wire.PastImport, error) {
	list, err := call[wire.List[wire.PastImport]](ctx, c, get(path("/plans/%s/imports", planID), nil))
	return list.Items, err
}

// UndoImport takes an import back.
func (c *Client) UndoImport(ctx context.Context, planID, importID string, how wire.ImportUndo, options ...WriteOption) (wire.UndoneImport, error) {
	return call[wire.UndoneImport](ctx, c, write(http.MethodPost, path("/plans/%s/imports/%s/undo", planID, importID), how, options...))
}

// Export writes a plan to a file, as it arrives. After an error, what has been written is not whole.
func (c *Client) Export(ctx context.Context, planID string, how wire.ExportOptions, to io.Writer) error {
	r := get(path("/plans/%s/export", planID), query(map[string]string{
		"format": how.Format, "no_history": strconv.FormatBool(how.NoHistory), "no_files": strconv.FormatBool(how.NoFiles),
	}))
	return c.download(ctx, r, to)
}

// PurgePlan deletes a plan for good.
func (c *Client) PurgePlan(ctx context.Context, id string) error {
	_, err := c.send(ctx, write(http.MethodPost, path("/plans/%s/purge", id), nil))
	return err
}

// PurgeTask deletes a task for good, and blanks its events.
func (c *Client) PurgeTask(ctx context.Context, id string) error {
	_, err := c.send(ctx, write(http.MethodPost, path("/tasks/%s/purge", id), nil))
	return err
}
