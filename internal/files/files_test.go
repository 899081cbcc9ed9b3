package files_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const (
	kB, MB      = 1 << 10, 1 << 20
	countPieces = `SELECT count(*) FROM upload_pieces`
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func holding(content []byte) files.Sender { return files.From("f", bytes.NewReader(content)) }

// thenWaits sends a megabyte, does something while it pauses, and sends another.
func thenWaits(meanwhile func()) files.Sender {
	return func(content io.Writer) (string, error) {
		if _, err := content.Write(noise(MB)); err != nil {
			return "", err
		}
		meanwhile()
		_, err := content.Write(noise(MB))
		return "f", err
	}
}

func TestAFileOfAnySizeComesBackAsItWasSent(t *testing.T) {
	w := apptest.New(t)
	card := tasks.Ref{ID: w.Card("a").ID}
	picture := append([]byte("\x89PNG\r\n\x1a\n"), bytes.Repeat([]byte("compresses well "), 150*kB)...)
	for _, content := range [][]byte{nil, noise(1), noise(256 * kB), noise(256*kB + 1), noise(MB), noise(files.MaxBytes), picture} {
		stored := apptest.Try(w.Tasks.Attach(w.Ctx, w.Admin, card, holding(content))).OK(t)
		file := apptest.Try(w.Queries.Attachment(w.Ctx, w.Admin, card.ID, stored.ID)).OK(t)
		var got bytes.Buffer
		apptest.Done(file.Send(w.Ctx, &got)).OK(t)
		expect.Equal(t, "sizes", []int{stored.Bytes, file.Bytes}, []int{len(content), len(content)})
		expect.Equal(t, "it is the same", bytes.Equal(got.Bytes(), content), true)
		expect.Equal(t, "it is a picture", tasks.IsPicture(file.MediaType), len(content) == len(picture))
	}
	apptest.Try(w.Tasks.Attach(w.Ctx, w.Admin, card, holding(noise(files.MaxBytes+1)))).Refused(t, "too_long")
	expect.Equal(t, "pieces left behind", w.Count(countPieces), 0)
}

func TestASlowSenderHoldsNoLockAndNoConnection(t *testing.T) {
	w := apptest.New(t)
	card := w.Card("a")
	apptest.Try(w.Tasks.Attach(w.Ctx, w.Admin, tasks.Ref{ID: card.ID}, thenWaits(func() {
		expect.Equal(t, "pieces that have left the server's memory", w.Count(countPieces), 3)
		w.Edit(card.ID, `"title": "b"`)
		expect.Eventually(t, "no connection is in use", func() bool { return w.Pool().InUse == 0 })
	}))).OK(t)
}

func TestAFileThatLostPiecesIsNotStored(t *testing.T) {
	w := apptest.New(t)
	// A crash of Postgres empties the table.
	_, err := w.Tasks.Attach(w.Ctx, w.Admin, tasks.Ref{ID: w.Card("a").ID}, thenWaits(func() { w.SQL(`DELETE FROM upload_pieces`) }))
	expect.Equal(t, "it may be sent again", fault.Is(err, fault.KindUnavailable), true)
	expect.Equal(t, "files", w.Count(`SELECT count(*) FROM attachments`), 0)
}

func TestAKeyCoversTheFilesContent(t *testing.T) {
	w := apptest.New(t)
	card, once := tasks.Ref{ID: w.Card("a").ID}, journal.WithKey(w.Ctx, "k", []byte("upload"))
	first := apptest.Try(w.Tasks.Attach(once, w.Admin, card, holding(noise(MB)))).OK(t)
	expect.Equal(t, "a repeat", apptest.Try(w.Tasks.Attach(once, w.Admin, card, holding(noise(MB)))).OK(t).ID, first.ID)
	apptest.Try(w.Tasks.Attach(once, w.Admin, card, holding(make([]byte, MB)))).Refused(t, "idempotency_key_reused")
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}

func TestADownloadNeverMixesTwoFiles(t *testing.T) {
	w := apptest.New(t)
	w.Card("a")
	run := w.Claim(w.Admin).Run
	add := func(content []byte) wire.Artifact {
		return apptest.Try(w.Runs.AddArtifact(w.Ctx, w.Admin, run.ID, holding(content))).OK(t)
	}
	file := apptest.Try(w.Runs.Artifact(w.Ctx, w.Admin, add(noise(2*MB)).ID)).OK(t)
	apptest.Done(file.Send(w.Ctx, writerFunc(func([]byte) { add(make([]byte, 2*MB)) }))).Refused(t, "file_changed")
}

func TestOnlyAbandonedPiecesAreSwept(t *testing.T) {
	w := apptest.New(t)
	w.SQL(`INSERT INTO upload_pieces VALUES ('abandoned', 1, '', now() - interval '1 hour'), ('arriving', 1, '', now())`)
	database := apptest.Try(db.Open(w.Ctx, w.DatabaseURL)).OK(t)
	defer database.Close()
	apptest.Done(files.Sweep(w.Ctx, database)).OK(t)
	expect.Equal(t, "pieces", []int{w.Count(countPieces), w.Count(countPieces + ` WHERE upload_id = 'arriving'`)}, []int{1, 1})
}
