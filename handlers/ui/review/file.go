package review

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/tasks"
	views "github.com/planboard-dev/planboard/views/review"
	"github.com/planboard-dev/planboard/views/review/code"
	"github.com/planboard-dev/planboard/wire"
)

// maxRanges is how many stretches of unchanged lines one request can ask for, on each side.
const maxRanges = 500

func (h handlers) showFile(w http.ResponseWriter, r *door.Request) error {
	query := wire.DiffQuery{Path: r.Query("path"), Commit: r.Query("commit"), Since: r.Query("since")}
	text, err := h.App.Review.Text(r.Context(), r.By, r.ID(), query)
	if err != nil {
		return err
	}
	if hash := r.Query("hash"); hash != "" && hash != text.Hash {
		return fault.Conflict("work_changed", "this file has changed since the page was loaded; reload it")
	}
	file := views.File{DiffFile: text.DiffFile, TaskID: r.ID(), Commit: query.Commit, Sides: text.Sides, Split: r.Query("layout") == "split"}
	if file.Binary {
		if file.Versions, err = h.readVersions(r, text.DiffFile, query); err != nil {
			return err
		}
	}
	file.Parts = code.Lay(text.DiffFile, text.Known, askedRanges(r))
	if r.FromScript() {
		return door.Render(w, r, http.StatusOK, views.Lines(file))
	}
	back := url.Values{"commit": {query.Commit}, "since": {query.Since}}
	return door.Render(w, r, http.StatusOK, views.FilePage(file, pageOf(r.ID())+"?"+back.Encode()))
}

// askedRanges reads the unchanged lines to show, such as new=10-30,52-60.
func askedRanges(r *door.Request) (ranges []code.Range) {
	for _, side := range wire.Sides {
		for _, text := range strings.SplitN(r.Query(string(side)), ",", maxRanges) {
			asked := code.Range{Side: side}
			if _, err := fmt.Sscanf(text, "%d-%d", &asked.First, &asked.Last); err == nil {
				ranges = append(ranges, asked)
			}
		}
	}
	return ranges
}

// readVersions finds a binary file before and after. Since a review, before is as it was reviewed, if the work had it then.
func (h handlers) readVersions(r *door.Request, file wire.DiffFile, query wire.DiffQuery) (found []views.Version, err error) {
	before := []views.Version{{Label: "before", Commit: query.Commit, Path: file.Path, Side: wire.SideOld}}
	if query.Since != "" {
		before[0].Label = "before the work"
		before = append([]views.Version{{Label: "as reviewed", Commit: query.Since, Path: cmp.Or(file.OldPath, file.Path), Side: wire.SideNew}}, before...)
	}
	after := []views.Version{{Label: "after", Commit: query.Commit, Path: file.Path, Side: wire.SideNew}}
	for _, candidates := range [][]views.Version{before, after} {
		for _, v := range candidates {
			content, err := h.App.Review.Content(r.Context(), r.By, r.ID(), v.Commit, v.Path, v.Side)
			if fault.Is(err, fault.KindNotFound) {
				continue
			}
			if err != nil {
				return nil, err
			}
			v.Bytes, v.Picture = len(content.Data), tasks.IsPicture(content.MediaType)
			found = append(found, v)
			break
		}
	}
	return found, nil
}

func (h handlers) markViewed(w http.ResponseWriter, r *door.Request) error {
	mark := wire.ViewedFile{Hash: r.Text("hash"), Viewed: r.Text("viewed") == "true"}
	if _, err := h.App.Review.MarkViewed(r.Context(), r.By, r.ID(), mark); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
