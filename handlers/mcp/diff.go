package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/internal/text/difftext"
	"github.com/planboard-dev/planboard/wire"
)

type diffArgs struct {
	inTask
	paged
	Path  string `json:"path" doc:"Only this file, even if collapsed."`
	Since string `json:"since" doc:"An earlier commit, or \"review\"."`
}

// diffPage is a page of a diff as text.
type diffPage struct {
	Commit string `json:"commit"`
	Since  string `json:"since,omitempty"`
	passage
}

// diffPosition is where a page starts. It names the commits of the first page, so that the pages make one diff.
type diffPosition struct {
	Commit, Since string
	// Part counts the list of files, and then each file that is shown. Offset is within that part's text.
	Part, Offset int
}

func (d *door) diff(ctx context.Context, by auth.Actor, in diffArgs) (diffPage, error) {
	task, err := d.task(ctx, by, in.inTask)
	if err != nil {
		return diffPage{}, err
	}
	at := diffPosition{Since: in.Since}
	if _, err := pager.Read(wire.Paging{Cursor: in.Cursor}, &at); err != nil {
		return diffPage{}, err
	}
	diff, err := d.app.Review.Diff(ctx, by, task.ID, wire.DiffQuery{Path: in.Path, Commit: at.Commit, Since: at.Since})
	if err != nil {
		return diffPage{}, err
	}
	at.Commit, at.Since = diff.Commit, diff.Since
	if in.Path != "" {
		diff.Files = slices.DeleteFunc(diff.Files, func(f wire.DiffFile) bool { return f.Path != in.Path && f.OldPath != in.Path })
	}
	shown := slices.DeleteFunc(slices.Clone(diff.Files), func(f wire.DiffFile) bool { return f.Collapsed && in.Path == "" })
	text, err := pageOfParts(at, 1+len(shown), func(part int) (string, error) {
		if part == 0 {
			return strings.Join(append(diff.Notes, cmp.Or(difftext.Files(diff.Files), "No file is changed.\n")), "\n"), nil
		}
		file, err := d.app.Review.File(ctx, by, task.ID, wire.DiffQuery{Path: shown[part-1].Path, Commit: diff.Commit, Since: diff.Since})
		return "\n" + difftext.File(file, difftext.Plain), err
	})
	return diffPage{diff.Commit, diff.Since, text}, err
}

// pageOfParts fills a page from some texts, and reads only those that it needs. It ends after a line, unless one alone is too long.
func pageOfParts(at diffPosition, parts int, read func(part int) (string, error)) (page passage, _ error) {
	if at.Part < 0 || at.Part >= parts {
		return page, pager.BadCursor()
	}
	for ; at.Part < parts; at.Part, at.Offset = at.Part+1, 0 {
		text, err := read(at.Part)
		if err != nil {
			return page, err
		}
		if at.Offset < 0 || at.Offset >= len(text) || !utf8.RuneStart(text[at.Offset]) {
			return page, pager.BadCursor()
		}
		rest := text[at.Offset:]
		fitting := prefix(rest, passageBytes-sizeOf(page.Text))
		if fitting == rest {
			page.Text += rest
			continue
		}
		if end := strings.LastIndexByte(fitting, '\n') + 1; end > 0 || page.Text != "" {
			fitting = fitting[:end]
		}
		at.Offset += len(fitting)
		return passage{Text: page.Text + fitting, Next: pager.Cursor(at)}, nil
	}
	return page, nil
}
