package files

import (
	"context"
	"fmt"
	"io"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
)

// Postgres unpacks a compressed file from its start for each piece, so these are larger than an upload's.
const downloadPiece = 1 << 20

// Download is a stored file, whose content is yet to be read.
type Download struct {
	PlanID string `db:"plan_id"`
	Name   string `db:"name"`
	Bytes  int    `db:"bytes"`
	// MediaType is empty for an artifact.
	MediaType string `db:"media_type"`
	// Revision changes when the content is replaced.
	Revision string `db:"revision"`

	db *db.DB
	// row is SQL for the file's table and its condition, whose parameters are key.
	row string
	key []any
	// held is the content of a file that has no row.
	held []byte
}

// Held returns the Download of a file that is in memory.
func Held(name, mediaType string, content []byte) Download {
	return Download{Name: name, MediaType: mediaType, Bytes: len(content), held: content}
}

// FindAttachment returns one of a task's files, or the zero Download.
func FindAttachment(ctx context.Context, database *db.DB, taskID, id string) (Download, error) {
	d := Download{db: database, row: `attachments WHERE task_id = $1 AND id = $2`, key: []any{taskID, id}}
	return d.find(ctx, `media_type`)
}

// FindArtifact returns one of a run's files, or the zero Download.
func FindArtifact(ctx context.Context, database *db.DB, id string) (Download, error) {
	d := Download{db: database, row: `artifacts WHERE id = $1`, key: []any{id}}
	return d.find(ctx, `'' AS media_type`)
}

func (d Download) find(ctx context.Context, mediaType string) (Download, error) {
	found, err := d.db.Find(ctx, &d, `SELECT plan_id, name, octet_length(content) AS bytes, xmin::text AS revision, `+mediaType+` FROM `+d.row, d.key...)
	if !found {
		return Download{}, fault.While("finding the file", err)
	}
	return d, nil
}

// Send writes the content. It fails, rather than mix two files, if this one is replaced or deleted meanwhile.
func (d Download) Send(ctx context.Context, to io.Writer) error {
	if d.db == nil {
		_, err := to.Write(d.held)
		return err
	}
	n := len(d.key)
	query := fmt.Sprintf(`SELECT substring(content FROM $%d::int + 1 FOR %d) FROM %s AND xmin::text = $%d`, n+1, downloadPiece, d.row, n+2)
	for sent := 0; sent < d.Bytes; sent += downloadPiece {
		var piece []byte
		found, err := d.db.Find(ctx, &piece, query, append(d.key[:n:n], sent, d.Revision)...)
		if err != nil {
			return fault.While("reading the file", err)
		}
		if !found {
			return fault.Conflict("file_changed", "the file was replaced or deleted while it was read; ask for it again")
		}
		if _, err := to.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
