// Package files carries attachments and artifacts into the database and out of it, a piece at a time. So a server
// never holds a whole file, and holds no connection and no lock while it waits for a sender or a reader.
package files

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"net/http"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/journal"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 10 << 20

const uploadPiece = 256 << 10

// Sender writes a file's content, and then gives its name, which in JSON may come last.
type Sender func(content io.Writer) (name string, err error)

// From returns the Sender of a file whose name is known.
func From(name string, file io.Reader) Sender {
	return func(content io.Writer) (string, error) {
		_, err := io.Copy(content, file)
		return name, err
	}
}

// Upload is a file that has arrived. Its last piece is in memory, and those before it wait in upload_pieces.
type Upload struct {
	Name  string
	Bytes int
	// SniffedType is the media type that the content seems to have.
	SniffedType string

	id     string
	pieces int
	last   []byte
}

// Receive takes in a file, and calls store once it is whole. In store's context, an idempotency key covers the file.
func Receive[T any](ctx context.Context, database *db.DB, send Sender, store func(context.Context, *Upload) (T, error)) (none T, err error) {
	r := &receiver{Upload: Upload{id: rand.Text()}, ctx: ctx, db: database, digest: sha256.New()}
	defer r.discard()
	if r.Name, err = send(r); err != nil {
		return none, err
	}
	r.sniff()
	return store(journal.KeyAlsoCovers(ctx, r.digest.Sum([]byte(r.Name))), &r.Upload)
}

type receiver struct {
	Upload
	ctx    context.Context
	db     *db.DB
	digest hash.Hash
}

func (r *receiver) Write(data []byte) (written int, _ error) {
	if r.Bytes += len(data); r.Bytes > MaxBytes {
		return 0, fault.Invalid("content", "too_long", "is over %d MB; send a smaller file, or link to it", MaxBytes>>20)
	}
	r.digest.Write(data)
	for written < len(data) {
		if len(r.last) == uploadPiece {
			if err := r.storePiece(); err != nil {
				return written, err
			}
		}
		fits := min(len(data)-written, uploadPiece-len(r.last))
		r.last = append(r.last, data[written:written+fits]...)
		written += fits
	}
	return written, nil
}

func (r *receiver) storePiece() error {
	r.sniff()
	r.pieces++
	err := r.db.Exec(r.ctx, `INSERT INTO upload_pieces (upload_id, place, content) VALUES ($1, $2, $3)`, r.id, r.pieces, r.last)
	r.last = r.last[:0]
	return fault.While("storing a piece of the file", err)
}

// sniff looks at the first piece, while it is at hand.
func (r *receiver) sniff() {
	if r.pieces == 0 {
		r.SniffedType = http.DetectContentType(r.last)
	}
}

func (r *receiver) discard() {
	if r.pieces > 0 {
		_ = r.db.Exec(context.WithoutCancel(r.ctx), `DELETE FROM upload_pieces WHERE upload_id = $1`, r.id) // or else Sweep will
	}
}

// Content is SQL for an upload's bytes, in a statement that Upload.Insert runs. It takes $1 and $2.
const Content = `coalesce((SELECT string_agg(p.content, ''::bytea ORDER BY p.place) FROM upload_pieces p WHERE p.upload_id = $1), '')
	|| coalesce($2::bytea, '')`

// Insert runs a statement that stores Content in a row's content, and returns that row's id. args start at $3.
func (u *Upload) Insert(tx *journal.Tx, statement string, args ...any) (id string, _ error) {
	var stored struct {
		ID    string `db:"id"`
		Bytes int    `db:"bytes"`
	}
	err := tx.ExecReturning(&stored, statement+` RETURNING id, octet_length(content) AS bytes`, append([]any{u.id, u.last}, args...)...)
	if err == nil && stored.Bytes != u.Bytes {
		err = lostPieces()
	}
	return stored.ID, fault.While("storing the file", err)
}

// Whole returns the content, for a file that must be checked before it is stored. The transaction's connection bounds
// how many are in memory at once.
func (u *Upload) Whole(tx *journal.Tx) (content []byte, err error) {
	if u.pieces == 0 {
		return u.last, nil
	}
	if _, err = tx.Find(&content, `SELECT `+Content, u.id, u.last); err == nil && len(content) != u.Bytes {
		err = lostPieces()
	}
	return content, fault.While("reading the file back", err)
}

func lostPieces() error {
	return fault.DatabaseTrouble("the database restarted while the file arrived", errors.New("pieces of an upload are missing"))
}

// IsLarge reports whether storing the file takes much longer than another write does.
func (u *Upload) IsLarge() bool { return u.pieces > 0 }

// Sweep deletes the pieces that a server left behind when it died. No upload is given nearly as long.
func Sweep(ctx context.Context, database *db.DB) error {
	return fault.While("sweeping unfinished uploads", database.Exec(ctx, `DELETE FROM upload_pieces WHERE created_at < now() - interval '10 minutes'`))
}
