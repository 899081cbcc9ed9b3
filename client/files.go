package client

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/planboard-dev/planboard/wire"
)

// UploadAttachment stores a file of that size, up to 10 MB, with a task. Unlike AddAttachment, it sends the file as it is.
func (c *Client) UploadAttachment(ctx context.Context, taskID, name string, file io.ReaderAt, size int64, options ...WriteOption) (wire.Attachment, error) {
	return call[wire.Attachment](ctx, c, upload(path("/tasks/%s/attachments/upload", taskID), name, file, size, options))
}

// UploadArtifact stores a file of that size, up to 10 MB, with a run that is open, or whose handoff is due. Unlike
// AddArtifact, it sends the file as it is.
func (c *Client) UploadArtifact(ctx context.Context, runID, name string, file io.ReaderAt, size int64, options ...WriteOption) (wire.Artifact, error) {
	return call[wire.Artifact](ctx, c, upload(path("/runs/%s/artifacts/upload", runID), name, file, size, options))
}

func upload(path, name string, file io.ReaderAt, size int64, options []WriteOption) request {
	r := write(http.MethodPost, path, nil, options...)
	r.header.Set("Content-Type", "application/octet-stream")
	r.query, r.file = url.Values{"name": {name}}, io.NewSectionReader(file, 0, size)
	return r
}

// DownloadAttachment writes a task's file as it arrives. After an error, what has been written is not whole.
func (c *Client) DownloadAttachment(ctx context.Context, taskID, id string, to io.Writer) error {
	return c.download(ctx, get(path("/tasks/%s/attachments/%s", taskID, id), nil), to)
}

// DownloadArtifact writes a run's file as it arrives. After an error, what has been written is not whole.
func (c *Client) DownloadArtifact(ctx context.Context, id string, to io.Writer) error {
	return c.download(ctx, get(path("/artifacts/%s", id), nil), to)
}

func (c *Client) download(ctx context.Context, r request, to io.Writer) error {
	var answer io.ReadCloser
	err := c.persist(ctx, func() (err error) {
		answer, err = c.open(ctx, r, nil, 0)
		return err
	})
	if err != nil {
		return err
	}
	defer answer.Close()
	_, err = io.Copy(to, answer)
	return err
}
