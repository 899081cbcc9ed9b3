package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/wire"
)

const filesAtOnce = 12

// fileSender attaches a file to a task.
type fileSender func(ctx context.Context, c *client.Client, taskID string, content []byte) error

func filesAsStreams(ctx context.Context, r *rig, _ plan) (result, error) {
	return r.sendFiles(ctx, "as streams", func(ctx context.Context, c *client.Client, taskID string, content []byte) error {
		_, err := c.UploadAttachment(ctx, taskID, "noise", bytes.NewReader(content), int64(len(content)))
		return err
	})
}

func filesInJSON(ctx context.Context, r *rig, _ plan) (result, error) {
	return r.sendFiles(ctx, "in JSON", func(ctx context.Context, c *client.Client, taskID string, content []byte) error {
		_, err := c.AddAttachment(ctx, taskID, wire.NewAttachment{Name: "noise", Content: content})
		return err
	})
}

func filesInForms(ctx context.Context, r *rig, _ plan) (result, error) {
	return r.sendFiles(ctx, "in forms", func(ctx context.Context, _ *client.Client, taskID string, content []byte) error {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		part, _ := form.CreateFormFile("file", "noise") // writing to memory does not fail
		_, _ = part.Write(content)
		_ = form.Close()
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url+"/tasks/"+taskID+"/attachments", &body)
		if err != nil {
			return err
		}
		req.Header = http.Header{"Authorization": {"Bearer " + r.token}, "Content-Type": {form.FormDataContentType()}, "Hx-Request": {"true"}}
		res, err := r.http.Do(req)
		if err != nil {
			return err
		}
		return res.Body.Close() // the download shows whether it was stored
	})
}

// sendFiles watches the server's memory while it takes the largest files all at once, and then gives them back.
func (r *rig) sendFiles(ctx context.Context, how string, send fileSender) (result, error) {
	c := client.New(r.url, r.token, client.WithRetryFor(0))
	board, err := c.CreatePlan(ctx, wire.NewPlan{Name: "files"})
	if err != nil {
		return result{}, err
	}
	cards, err := c.QuickAdd(ctx, board.ID, wire.QuickAdd{Text: strings.Repeat("card\n", filesAtOnce)})
	if err != nil {
		return result{}, err
	}
	content := make([]byte, files.MaxBytes)
	_, _ = rand.Read(content) // never fails
	forEachCard := func(work func(taskID string) error) error {
		var all errgroup.Group
		for _, card := range cards {
			all.Go(func() error { return work(card.ID) })
		}
		return all.Wait()
	}
	grown, err := r.growthDuring(ctx, func() error {
		if err := forEachCard(func(id string) error { return send(ctx, c, id, content) }); err != nil {
			return err
		}
		return forEachCard(func(id string) error {
			stored, err := c.Attachments(ctx, id)
			if err != nil || len(stored) != 1 || stored[0].Bytes != len(content) {
				return fmt.Errorf("the card has the files %v: %w", stored, err)
			}
			return c.DownloadAttachment(ctx, id, stored[0].ID, io.Discard)
		})
	})
	sent := float64(len(cards)*len(content)) / 1e6
	return result{
		what:   "growth of the server to take twelve 10 MB files at once " + how + ", and give them back",
		figure: fmt.Sprintf("%.0f MB", grown), baseline: fmt.Sprintf("%.0f MB of files", sent), ratio: fmt.Sprintf("%.2f", grown/sent),
		target: "under 2", met: grown < 2*sent,
	}, err
}

// growthDuring returns how many megabytes the server's resident size rose by, at its peak, during some work.
func (r *rig) growthDuring(ctx context.Context, work func() error) (float64, error) {
	before, err := residentMB(ctx, r.server.Process.Pid)
	if err != nil {
		return 0, err
	}
	watching, stop := context.WithCancel(ctx)
	peak := before
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for ; watching.Err() == nil; time.Sleep(20 * time.Millisecond) {
			megabytes, _ := residentMB(ctx, r.server.Process.Pid) // a reading that fails is 0
			peak = max(peak, megabytes)
		}
	})
	err = work()
	stop()
	watcher.Wait()
	return peak - before, err
}
