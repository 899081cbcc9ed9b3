package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-rod/rod"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

// editsInAFile are each one line removed and one added, so that 300 files change 20,400 lines.
const editsInAFile = 34

// editedFile returns a Go file before and after its edits, with the diff that git would give.
func editedFile(path string) (before, after, diff string) {
	var old, edited, hunks strings.Builder
	for i := range editsInAFile {
		head := fmt.Sprintf("// step%d weighs the rows of %s.\nfunc step%[1]d(rows []int) int {\n\tsum := total(rows)\n", i, path)
		was, is := fmt.Sprintf("\tsum += weigh(rows, %d)\n", i), fmt.Sprintf("\tsum += weigh(rows[1:], %d)\n", i+1)
		const tail = "\treturn sum\n}\n\n"
		old.WriteString(head + was + tail + "// ---\n")
		edited.WriteString(head + is + tail + "// ---\n")
		fmt.Fprintf(&hunks, "@@ -%d,7 +%[1]d,7 @@\n%s-%s+%s%s", 8*i+1, asContext(head), was, is, asContext(tail))
	}
	return old.String(), edited.String(), fmt.Sprintf("diff --git a/%s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n%s", path, &hunks)
}

func asContext(text string) (lines string) {
	for line := range strings.Lines(text) {
		lines += " " + line
	}
	return lines
}

// cardInReview makes a card whose work changes so many files, and returns its id.
func (r *rig) cardInReview(ctx context.Context, files int) (string, error) {
	var diff, contents bytes.Buffer
	archive := zip.NewWriter(&contents)
	for i := range files {
		path := fmt.Sprintf("area%02d/file%03d.go", i/10, i)
		before, after, hunks := editedFile(path)
		diff.WriteString(hunks)
		for name, text := range map[string]string{wire.ContentsOld + path: before, wire.ContentsNew + path: after} {
			entry, _ := archive.Create(name) // all of this is in memory
			_, _ = entry.Write([]byte(text))
		}
	}
	_ = archive.Close()

	var made wire.Plan
	if err := r.post(ctx, "/plans", wire.NewPlan{Name: "review", Template: "agents"}, &made); err != nil {
		return "", err
	}
	var claimed wire.Claimed
	card := wire.TaskFields{Title: wire.Set("Card"), Status: wire.Set("todo"), NeedsReview: wire.Set(true)}
	if err := errors.Join(r.post(ctx, "/plans/"+made.ID+"/tasks", card, nil), r.post(ctx, "/plans/"+made.ID+"/claim", wire.Claim{}, &claimed)); err != nil {
		return "", err
	}
	run := "/runs/" + claimed.Run.ID
	_, err := client.New(r.url, r.token).UploadContents(ctx, claimed.Run.ID, bytes.NewReader(contents.Bytes()), int64(contents.Len()))
	return claimed.Task.ID, errors.Join(err,
		r.post(ctx, run+"/artifacts", wire.NewArtifact{Name: wire.DiffArtifact, Content: diff.Bytes()}, nil),
		r.post(ctx, run+"/complete", wire.Handoff{Summary: "Done."}, nil))
}

// reviewUsable loads a review, and returns the page's own time at the first frame in which each file in sight has its lines.
func (r *rig) reviewUsable(page *rod.Page, taskID string) (time.Duration, error) {
	return r.timeUntil(page, "/tasks/"+taskID+"/review", `document.querySelector(".lines[data-loaded] mark") &&
		!(document.querySelector(".lines:not([data-loaded])")?.getBoundingClientRect().top < innerHeight)`)
}

func chromiumReview(ctx context.Context, r *rig, p plan) (result, error) {
	large, errLarge := r.cardInReview(ctx, 300)
	small, err := r.cardInReview(ctx, 3)
	if err := errors.Join(errLarge, err); err != nil {
		return result{}, err
	}
	return r.inChromium(ctx, nil, func(page *rod.Page, _ []board) (result, error) {
		load := func(taskID string) func() (float64, error) {
			return p.medianTime(func() (time.Duration, error) { return r.reviewUsable(page, taskID) })
		}
		return p.atMost(2, "the first screen of a change to 300 files and 20,000 lines, in Chromium", load(large), "for 3 files", load(small))
	})
}
