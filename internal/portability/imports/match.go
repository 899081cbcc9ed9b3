package imports

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
)

// recall reads what the plan holds of earlier files, and finds the task of each card that has one.
func (a *applying) recall() error {
	a.source, a.matches = a.family(), make([]*stored, len(a.Cards))
	if a.options.PlanID == "" {
		return nil
	}
	sources, err := a.readStored()
	if err != nil {
		return err
	}
	a.source = a.chooseSource(sources)
	tasks := sources[a.source]
	for _, task := range tasks {
		task.memo = task.said
	}
	if err := a.recallLanes(); err != nil {
		return err
	}
	a.matchByID(tasks)
	if !a.matchUnmoved(tasks) {
		a.matchByLikeness(tasks)
	}
	a.matchByTitle()
	if a.Own != nil {
		a.warnings.Add("a plan that exists takes only cards and comments; runs, documents, attachments and history come with a new plan")
	}
	return a.recallExport()
}

// identify gives each card the id of its task.
func (a *applying) identify() error {
	a.ids = make([]string, len(a.Cards))
	for i, c := range a.Cards {
		switch {
		case a.matches[i] != nil:
			a.ids[i] = a.matches[i].ID
		case a.whole:
			a.ids[i] = a.renamer.ID(c.ID)
		default:
			a.ids[i] = ident.New()
		}
	}
	return nil
}

func (a *applying) take(i int, task *stored) {
	if task != nil && !task.matched {
		a.matches[i], task.matched = task, true
	}
}

// exportedHere reports whether a card is one of this plan's own tasks.
func (a *applying) exportedHere(c *formats.Card) bool {
	id, ours := strings.CutPrefix(c.Key, planfile.KeyPrefix)
	return ours && a.stored[id] != nil
}

// firm reports whether an id is one that its tool gives to only one card, anywhere.
func (a *applying) firm(key string) bool {
	switch {
	case formats.IDOf(key) == "":
		return false
	case a.Format == "jira":
		return strings.Contains(key, "-") // and not a number in a template
	}
	return strings.HasPrefix(key, planfile.KeyPrefix) || strings.HasPrefix(key, "https://") || a.Lacks["title"] ||
		slices.Contains([]string{"linear", "asana", "trello", "beads"}, a.Format)
}

// goesByID reports whether nothing but its id is to find a card's task. GitHub's numbers are firm within one source.
func (a *applying) goesByID(key string) bool {
	return a.firm(key) || a.Format == "github" && formats.IDOf(key) != ""
}

func (a *applying) matchByID(tasks []earlier) {
	byKey := make(map[string]*stored, len(tasks))
	for _, task := range tasks {
		byKey[task.said.key] = task.stored
	}
	for i, c := range a.Cards {
		if a.exportedHere(c) {
			a.take(i, a.stored[strings.TrimPrefix(c.Key, planfile.KeyPrefix)])
		} else if a.goesByID(c.Key) {
			a.take(i, byKey[c.Key])
		}
	}
}

// matchUnmoved is the short way for the usual file, in which every task still has its id and its title, and no two have
// one title. It reports whether the file is such.
func (a *applying) matchUnmoved(tasks []earlier) bool {
	byTitle := make(map[uint32]int, len(a.Cards))
	for i, c := range a.Cards {
		byTitle[proposal.Digest(c.Title)] = i
	}
	if len(byTitle) < len(a.Cards) {
		return false
	}
	cards := make([]int, len(tasks))
	for e, task := range tasks {
		title := task.said.hashes.of(proposal.Title)
		i, found := byTitle[title]
		if !found || a.Cards[i].Key != task.said.key {
			return false
		}
		cards[e] = i
		delete(byTitle, title)
	}
	for e, i := range cards {
		if a.matches[i] == nil {
			a.take(i, tasks[e].stored)
		}
	}
	return true
}

// matchByLikeness is for the cards that have no id, or one that a person or a tool may have passed on to another.
func (a *applying) matchByLikeness(tasks []earlier) {
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(task earlier) bool { return task.matched || a.goesByID(task.said.key) })
	if len(tasks) == 0 {
		return
	}
	var cards []int
	index := slices.Repeat([]int{-1}, len(a.Cards))
	for i, c := range a.Cards {
		if a.matches[i] == nil && !a.goesByID(c.Key) {
			index[i], cards = len(cards), append(cards, i)
		}
	}
	was, now := a.earlierCandidates(tasks), make([]proposal.Candidate, len(cards))
	for n, i := range cards {
		if now[n] = a.candidate(i); a.Cards[i].Parent >= 0 {
			now[n].Parent = index[a.Cards[i].Parent]
		}
	}
	matches := proposal.Match(was, now, proposal.Trust{Names: !a.Counted || a.options.Source != ""})
	if !a.Counted {
		dropStrangers(was, now, matches)
	}
	for n, e := range matches {
		if e >= 0 {
			a.take(cards[n], tasks[e].stored)
		}
	}
	a.warnOfNearMisses(tasks, was)
}

// dropStrangers undoes the matches between cards that have one title and two ids, unless the file has been renumbered. A
// new issue may well have the title of an old one that is not in the file.
func dropStrangers(was, now []proposal.Candidate, matches []int) {
	oldIDs, newIDs := map[string]bool{}, map[string]bool{}
	for _, card := range was {
		oldIDs[card.Name] = true
	}
	for _, card := range now {
		newIDs[card.Name] = true
	}
	var moved []int
	for n, e := range matches {
		if e < 0 || now[n].Name == "" || was[e].Name == "" || now[n].Name == was[e].Name {
			continue
		}
		if oldIDs[now[n].Name] || newIDs[was[e].Name] {
			return
		}
		moved = append(moved, n)
	}
	if len(moved) > 1 && 2*len(moved) > len(now) {
		return
	}
	for _, n := range moved {
		matches[n] = -1
	}
}

// warnOfNearMisses names the new cards that share an id or a title with a task which the file no longer has.
func (a *applying) warnOfNearMisses(tasks []earlier, was []proposal.Candidate) {
	ids, titles := map[string]int{}, map[string]int{}
	for e, task := range tasks {
		if !task.matched {
			ids[was[e].Name], titles[proposal.Fold(was[e].Title)] = task.Number, task.Number
		}
	}
	delete(ids, "")
	for i, c := range a.Cards {
		if a.matches[i] != nil {
			continue
		}
		const doubt = "%s: has the %s of #%d, but may be other work, so it is a new card, and #%[3]d stays as it is"
		if number := titles[proposal.Fold(c.Title)]; number > 0 {
			a.warnings.Add(doubt, a.Where(c), "title", number)
		} else if number := ids[formats.IDOf(c.Key)]; number > 0 {
			a.warnings.Add(doubt, a.Where(c), "id", number)
		}
	}
}

// matchByTitle is for a list that people write, whose cards may be on the board without any file having brought them.
// Such a match overwrites nothing: see assumeBases.
func (a *applying) matchByTitle() {
	if a.options.Source != "" {
		return
	}
	onBoard, inFile := map[string][]*stored{}, map[string][]int{}
	for _, s := range a.board {
		if !s.imported && !s.matched && !s.Archived {
			title := strings.Join(strings.Fields(s.Title), " ")
			onBoard[title] = append(onBoard[title], s)
		}
	}
	for i, c := range a.Cards {
		if a.matches[i] == nil && onBoard[c.Title] != nil && (a.Format == "markdown" || formats.IDOf(c.Key) == "") {
			inFile[c.Title] = append(inFile[c.Title], i)
		}
	}
	for title, cards := range inFile {
		for n, i := range cards[:min(len(cards), len(onBoard[title]))] {
			if len(cards) >= len(onBoard[title]) { // with fewer, there is no telling which they are
				a.take(i, onBoard[title][n])
			}
		}
	}
}

func candidateOf(key, title string, h hashes) proposal.Candidate {
	c := proposal.Candidate{Name: formats.IDOf(key), Title: title, Parent: -1}
	details := append(slices.Clip(proposal.Details), proposal.Column)
	if c.Name == "" { // or the id would be in it
		details = append(details, proposal.Metadata)
	}
	var digests []byte
	for _, f := range details {
		digests = binary.BigEndian.AppendUint32(digests, h.of(f))
	}
	c.Details = string(digests)
	return c
}

// candidate returns a card as proposal.Match takes it, without its parent.
func (a *applying) candidate(i int) proposal.Candidate {
	task := a.Cards[i].Task
	task.ColumnID = a.columns[task.Status].ID
	return candidateOf(a.Cards[i].Key, task.Title, hashesOf(task))
}

// earlierCandidates gives each task the title that the source had for it, if the file still has that.
func (a *applying) earlierCandidates(tasks []earlier) []proposal.Candidate {
	titles, parents := make(map[uint32]string, len(a.Cards)), make(map[uint32]int, len(tasks))
	for _, c := range a.Cards {
		titles[proposal.Digest(c.Title)] = c.Title
	}
	for e, task := range tasks {
		parents[proposal.Digest(task.ID)] = e
	}
	all := make([]proposal.Candidate, len(tasks))
	for e, task := range tasks {
		said := task.said.hashes
		title, inFile := titles[said.of(proposal.Title)]
		if !inFile || proposal.Digest(task.Title) == said.of(proposal.Title) {
			title = task.Title
		}
		all[e] = candidateOf(task.said.key, title, said)
		if parent, found := parents[said.of(proposal.Parent)]; found {
			all[e].Parent = parent
		}
	}
	return all
}
