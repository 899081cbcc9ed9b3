package patch

import (
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/threeway"
	"github.com/planboard-dev/planboard/wire"
)

const namesInNote = 5

// ReadRound is Read for a diff of what is new in a whole change.
func ReadRound(diff string, whole *Patch) *Patch {
	round := Read(diff, nil)
	for _, f := range round.Files {
		if inWhole := whole.File(f.Path); inWhole != nil {
			f.partOf(inWhole)
		}
	}
	return round
}

// partOf gives what is new in a file all that is known of the file's whole change. They share a hash, so that one mark
// as viewed holds for both.
func (f *File) partOf(whole *File) {
	f.Hash, f.new, f.HasContents = whole.Hash, whole.new, whole.HasContents
	f.WhyCollapsed = whole.WhyCollapsed
	if whole.WhyCollapsed == "" || whole.WhyCollapsed == whyLarge {
		f.WhyCollapsed = ""
		if f.isLarge() {
			f.WhyCollapsed = whyLarge
		}
	}
	f.Collapsed = f.WhyCollapsed != ""
}

// Since works out what is new in a change since an earlier one, leaving out what the base brought. Where it cannot
// tell, it shows more, and says so.
func Since(earlier, later *Patch, sameBase bool) *Patch {
	round := &Patch{byPath: map[string]*File{}, Notes: slices.Clone(later.Notes), Partial: later.Partial}
	continued := map[*File]bool{}
	var shownWhole, shrunk, gone []string
	for _, now := range later.Files {
		was := earlier.counterpart(now)
		if was == nil {
			round.list(now)
			continue
		}
		continued[was] = true
		switch f, known := between(was, now); {
		case !known:
			round.list(now)
			shownWhole = append(shownWhole, now.Path)
		case f != nil:
			round.list(f)
		case now.Added+now.Removed < was.Added+was.Removed:
			shrunk = append(shrunk, now.Path)
		}
	}
	for _, was := range earlier.Files {
		switch {
		case continued[was], later.Partial:
		case sameBase:
			round.list(was.undone())
		default:
			gone = append(gone, was.Path)
		}
	}
	slices.SortStableFunc(round.Files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	if len(shownWhole) > 0 {
		round.note("The whole change is shown for %s, since the server cannot tell which of it is new.", say.Some(shownWhole, namesInNote))
	}
	if len(shrunk) > 0 {
		round.note("The work changes fewer lines of %s, since what it starts from has the others by now.", say.Some(shrunk, namesInNote))
	}
	if len(gone) > 0 {
		round.note("The work no longer changes %s: it took that back, or the base has it by now.", say.Some(gone, namesInNote))
	}
	return round
}

// between returns what is new in one file, or nil if nothing is.
func between(was, now *File) (_ *File, known bool) {
	movedWithin := was.oldID == now.oldID && was.newID != now.newID
	if was.Hash == now.Hash && !movedWithin {
		return nil, true
	}
	before, knowsBefore := rebased(was, now)
	after, knowsAfter := now.text(wire.SideNew)
	if !knowsBefore || !knowsAfter {
		return nil, false
	}
	f := &File{hunkText: []string{hunksBetween(before, after)}}
	f.Path, f.Status, f.OldMode, f.Mode = now.Path, wire.FileModified, was.Mode, now.Mode
	switch {
	case !was.has(wire.SideNew) && !now.has(wire.SideNew):
		return nil, true
	case !was.has(wire.SideNew):
		f.Status = wire.FileAdded
	case !now.has(wire.SideNew):
		f.Status = wire.FileDeleted
	case was.Path != now.Path:
		f.Status, f.OldPath = wire.FileRenamed, was.Path
	case before == after && was.Mode == now.Mode:
		return nil, true
	}
	f.measure()
	f.partOf(now)
	return f, true
}

// rebased returns what the earlier change would have made of the file that the later one starts from.
func rebased(was, now *File) (text string, known bool) {
	oldBase, knowsOldBase := was.text(wire.SideOld)
	newBase, knowsNewBase := now.text(wire.SideOld)
	changed, knowsChanged := was.text(wire.SideNew)
	switch {
	case !knowsOldBase || !knowsNewBase || !knowsChanged:
		return "", false
	case oldBase == newBase:
		return changed, true
	case strings.Contains(oldBase+newBase+changed, "\r\n"): // the merge would change every line's end
		return "", false
	}
	merged, clash := threeway.Text(oldBase, changed, newBase)
	return merged, clash == nil
}

// undone returns the change that takes a file's back.
func (f *File) undone() *File {
	back := *f
	back.reversed, back.old, back.new, back.HasContents = true, f.new, f.old, false
	back.Added, back.Removed, back.OldMode, back.Mode = f.Removed, f.Added, f.Mode, f.OldMode
	back.Hash = f.Hash[1:] + f.Hash[:1]
	switch f.Status {
	case wire.FileAdded:
		back.Status, back.OldPath = wire.FileDeleted, ""
	case wire.FileDeleted:
		back.Status = wire.FileAdded
	case wire.FileRenamed:
		back.Path, back.OldPath = f.OldPath, f.Path
	}
	return &back
}

// hunksBetween returns the hunks of an anchored diff, which takes n log n time on any input.
func hunksBetween(before, after string) string {
	unified := string(diff.Diff("", []byte(before), "", []byte(after)))
	if start := strings.Index(unified, "\n@@"); start >= 0 {
		return unified[start+1:]
	}
	return ""
}
