package patch

import (
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// Follower finds where the lines of one patch are in another. It compares each file once.
type Follower struct {
	from, to *Patch
	known    map[Place]fileMap // by path and side
}

// fileMap has the later number of each line of a file that is still there.
type fileMap struct {
	path string
	// same means that every line has kept its number.
	same    bool
	numbers map[int]int
}

// NewFollower returns a Follower.
func NewFollower(from, to *Patch) *Follower {
	return &Follower{from: from, to: to, known: map[Place]fileMap{}}
}

// Follow returns where some lines are now, and reports whether they are still there: unchanged, and together.
func (f *Follower) Follow(place Place) (Place, bool) {
	key := Place{Path: place.Path, Side: place.Side}
	file, known := f.known[key]
	if !known {
		file = f.mapFile(place.Path, place.Side)
		f.known[key] = file
	}
	if file.same {
		return place, true
	}
	first := file.numbers[place.First]
	for number := place.First; number <= place.Last; number++ {
		if first == 0 || file.numbers[number] != first+number-place.First {
			return place, false
		}
	}
	return Place{Path: file.path, Side: place.Side, First: first, Last: first + place.Last - place.First}, true
}

func (f *Follower) mapFile(path string, side wire.Side) fileMap {
	was := f.from.File(path)
	if was == nil {
		return fileMap{}
	}
	now := f.to.counterpart(was)
	if side == wire.SideNew && (now == nil || now.Status == wire.FileDeleted) {
		now = f.renamedTo(was)
	}
	if now == nil {
		return fileMap{}
	}
	before, after := was.Lines().on(side), now.Lines().on(side)
	if len(before) == 0 {
		return fileMap{same: was.Hash == now.Hash}
	}
	file := fileMap{path: now.Path, numbers: map[int]int{}}
	for i, j := range match(before, after) {
		// A line that was removed, and has been put back, is no longer what the remark was about.
		if side == wire.SideNew || before[i].Kind == after[j].Kind {
			file.numbers[before[i].On(side)] = after[j].On(side)
		}
	}
	return file
}

// counterpart returns this patch's file for another patch's: the one with the same name, or from the same file of the base.
func (p *Patch) counterpart(other *File) *File {
	if f := p.File(other.Path); f != nil || !other.has(wire.SideOld) {
		return f
	}
	return p.Named(other.oldName())
}

// maxRenameCandidates bounds the files that are read to find one that was renamed.
const maxRenameCandidates = 100

// renamedTo looks among the files that only the later patch adds for one with most of a file's lines. Git cannot call
// that a rename if the base has no such file.
func (f *Follower) renamedTo(was *File) (best *File) {
	lines := map[string]bool{}
	for _, line := range was.Lines().on(wire.SideNew) {
		lines[line.Text] = true
	}
	most, tried := len(lines)/2, 0
	for _, added := range f.to.Files {
		if added.Status != wire.FileAdded || f.from.File(added.Path) != nil {
			continue
		}
		if tried++; tried > maxRenameCandidates {
			break
		}
		shared := map[string]bool{}
		added.eachHunk(func(hunkHead) {}, func(line wire.DiffLine) {
			if lines[line.Text] {
				shared[line.Text] = true
			}
		})
		if len(shared) > most {
			best, most = added, len(shared)
		}
	}
	return best
}

// match pairs the indexes of the lines that are the same before and after, whether they stayed or moved.
func match(before, after []wire.DiffLine) map[int]int {
	pairs, taken := map[int]int{}, map[int]bool{}
	pair := func(i, j int) bool {
		_, paired := pairs[i]
		if i < 0 || j < 0 || i >= len(before) || j >= len(after) || paired || taken[j] || before[i].Text != after[j].Text {
			return false
		}
		pairs[i], taken[j] = j, true
		return true
	}
	newText := joinTexts(after)
	aligned, _ := fill((&File{hunkText: []string{hunksBetween(joinTexts(before), newText)}}).storedHunks(), newText)
	for _, line := range aligned {
		if line.Kind == wire.LineSame {
			pair(line.Old-1, line.New-1)
		}
	}
	// A line that each side has once has moved, and those that it stands between may have gone with it.
	onceBefore, onceAfter := indexOfUnique(before), indexOfUnique(after)
	for i, line := range before {
		j, unique := onceAfter[line.Text]
		if !unique || j < 0 || onceBefore[line.Text] < 0 || !pair(i, j) {
			continue
		}
		for _, step := range []int{-1, 1} {
			for away := step; pair(i+away, j+away); {
				away += step
			}
		}
	}
	return pairs
}

// indexOfUnique has the index of each line that is not blank, or -1 for one that is repeated.
func indexOfUnique(lines []wire.DiffLine) map[string]int {
	indexes := map[string]int{}
	for i, line := range lines {
		if _, repeated := indexes[line.Text]; repeated {
			i = -1
		}
		if strings.TrimSpace(line.Text) != "" {
			indexes[line.Text] = i
		}
	}
	return indexes
}

func joinTexts(lines []wire.DiffLine) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}
