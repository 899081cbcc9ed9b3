package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// trello is a board's export, with what its cards refer to by id.
type trello struct {
	*Board
	lists, members, labels, fields map[string]gjson.Result
	checklists, comments           map[string][]gjson.Result // by card
}

func byID(list gjson.Result) map[string]gjson.Result {
	index := map[string]gjson.Result{}
	for item := range each(list) {
		if len(index) < MaxCards {
			index[item.Get("id").Str] = item
		}
	}
	return index
}

// byPosition returns the first items of a list, up to one more than a file may have cards, in the order of pos.
func byPosition(list gjson.Result) []gjson.Result {
	var items []gjson.Result
	for item := range each(list) {
		item.Num = item.Get("pos").Float() // an object has no use for it
		if items = append(items, item); len(items) > MaxCards {
			break
		}
	}
	slices.SortStableFunc(items, func(x, y gjson.Result) int { return cmp.Compare(x.Num, y.Num) })
	return items
}

// readTrelloCards reads the export of one card, or the API's list of them. Each carries what it refers to.
func (b *Board) readTrelloCards(d *document) error {
	b.Format = "trello"
	for card := range d.records() {
		o, c := objectOf(card), newCard(d.lineOf(card))
		t := trello{Board: b, members: byID(o.fields["members"]), fields: byID(o.fields["customFields"]), comments: map[string][]gjson.Result{}}
		t.noteComments(o.fields["actions"])
		list := o.fields["list"].Get("name").Str
		for action := range each(o.fields["actions"]) { // the newest is first
			b.Name = cmp.Or(b.Name, action.Get("data.board.name").Str)
			if named := either(action.Get("data.listAfter"), action.Get("data.list")); named.Get("id").Str == o.fields["idList"].Str {
				list = cmp.Or(list, named.Get("name").Str)
			}
		}
		c.Status = b.lane(list, "")
		if err := b.add(c, t.readCard(c, o)); err != nil {
			return err
		}
	}
	return nil
}

func (t trello) noteComments(actions gjson.Result) (count int) {
	for action := range each(actions) {
		if count++; action.Get("type").Str == "commentCard" && count <= maxComments {
			card := action.Get("data.card.id").Str
			t.comments[card] = append(t.comments[card], action)
		}
	}
	return count
}

func (b *Board) readTrello(d *document, top gjson.Result) error {
	o := objectOf(top)
	b.Format, b.Name, b.Description = "trello", o.fields["name"].String(), o.fields["desc"].String()
	t := trello{
		Board: b, lists: byID(o.fields["lists"]), members: byID(o.fields["members"]), labels: byID(o.fields["labels"]), fields: byID(o.fields["customFields"]),
		checklists: map[string][]gjson.Result{}, comments: map[string][]gjson.Result{},
	}
	for _, checklist := range byPosition(o.fields["checklists"]) {
		card := checklist.Get("idCard").Str
		t.checklists[card] = append(t.checklists[card], checklist)
	}
	if t.noteComments(o.fields["actions"]) == 1000 {
		b.Warnings.Add("Trello exports only a board's last 1,000 actions, so older comments may not be in the file")
	}
	lanes, cards, lines := t.readLists(o.fields["lists"]), byPosition(o.fields["cards"]), map[int]int{}
	if len(cards) > MaxCards {
		return tooMany(MaxCards, "cards")
	}
	for card := range each(o.fields["cards"]) {
		lines[card.Index] = d.lineOf(card)
	}
	for _, card := range cards {
		c, list := newCard(lines[card.Index]), card.Get("idList").Str
		c.Status, c.Archived = lanes[list], t.lists[list].Get("closed").Bool()
		more := t.readCard(c, objectOf(card))
		if c.Status == "" && c.Archived { // a closed list is no column
			more.text("list", t.lists[list].Get("name").String())
			c.Status = t.laneOfClosed(t.lists[list].Get("name").String())
		}
		if err := b.add(c, more); err != nil {
			return err
		}
	}
	return nil
}

// readLists returns the lane of each open list. Two lists may have one name, which two columns cannot.
func (t trello) readLists(lists gjson.Result) map[string]string {
	lanes := map[string]string{}
	for _, list := range byPosition(lists) {
		if list.Get("closed").Bool() {
			continue
		}
		base := cmp.Or(oneLine(list.Get("name").String()), "Untitled")
		name := base
		for n := 2; n <= board.MaxColumns; n++ {
			if _, taken := t.lanes[board.Fold(name)]; !taken {
				break
			}
			name = fmt.Sprintf("%s (%d)", say.Cut(base, input.MaxNameChars-6), n)
		}
		lanes[list.Get("id").Str] = t.lane(name, "")
		lane := &t.Lanes[t.lanes[board.Fold(lanes[list.Get("id").Str])]]
		t.LaneKeys[lane.Name] = oneLine(list.Get("id").Str)
		lane.WIPLimit = int(min(max(list.Get("softLimit").Int(), 0), board.MaxMagnitude))
	}
	return lanes
}

func (t trello) laneOfClosed(name string) string {
	if lane, ok := board.Columns(t.Lanes).FirstOf(kindOf(name)); ok && lane.Kind != "" {
		return lane.Name
	}
	if len(t.Lanes) == 0 {
		t.usualLanes()
	}
	if i := slices.IndexFunc(t.Lanes, func(lane wire.Column) bool { return lane.Kind != wire.KindDone }); i >= 0 {
		return t.Lanes[i].Name
	}
	return ""
}

func (t trello) readCard(c *Card, o object) (more extras) {
	c.Key, c.Title = o.take("id").Str, o.take("name").String()
	c.Archived, c.Due = c.Archived || o.take("closed").Bool(), dayOf(t.moment(c, o.take("due")))
	// An id starts with the second in which it was made.
	if seconds, err := strconv.ParseUint(c.Key[:min(len(c.Key), 8)], 16, 32); err == nil && len(c.Key) == 24 {
		c.CreatedAt = time.Unix(int64(seconds), 0)
	}
	parts := []string{o.take("desc").String()}
	for _, checklist := range append(t.checklists[c.Key], byPosition(o.take("checklists"))...) {
		parts = append(parts, taskList(checklist))
	}
	var links strings.Builder
	for file := range each(o.take("attachments")) {
		fmt.Fprintf(&links, "- [%s](<%s>)\n", strings.NewReplacer("[", `\[`, "]", `\]`).Replace(oneLine(nameOf(file, "name", "url"))), file.Get("url").Str)
	}
	c.Description = paragraphs(append(parts, section("Attachments", strings.TrimSpace(links.String())))...)
	c.Labels = namesOf(o.take("labels"), "name", "color")
	for _, id := range namesOf(o.take("idLabels")) {
		c.Labels = append(c.Labels, nameOf(t.labels[id], "name", "color"))
	}
	var members []string
	for _, id := range namesOf(o.take("idMembers")) {
		members = append(members, cmp.Or(nameOf(t.members[id], "fullName", "username"), id))
	}
	t.assign(c, members, &more)
	for _, action := range slices.Backward(t.comments[c.Key]) {
		c.comment(nameOf(action.Get("memberCreator"), "fullName", "username"), action.Get("data.text").String(), t.moment(c, action.Get("date")))
	}
	delete(t.comments, c.Key) // so that cards with one id do not multiply them
	delete(t.checklists, c.Key)
	for item := range each(o.take("customFieldItems")) {
		field := t.fields[item.Get("idCustomField").Str]
		value := item.Get("value")
		if option := item.Get("idValue").Str; option != "" {
			value = byID(field.Get("options"))[option].Get("value")
		}
		more.text(cmp.Or(field.Get("name").Str, item.Get("idCustomField").Str), nameOf(value, "text", "number", "date", "checked"))
	}
	// The rest is Trello's own state. Its email is left out too, since whoever has that can post to the card.
	more.text("url", o.take("shortUrl", "url").Str)
	for _, name := range []string{"idShort", "start", "dueComplete", "locationName", "address", "coordinates"} {
		more.raw(name, o.take(name).Raw)
	}
	return more
}

func taskList(checklist gjson.Result) string {
	var lines []string
	for _, item := range byPosition(checklist.Get("checkItems")) {
		box := "- [ ] "
		if item.Get("state").Str == "complete" {
			box = "- [x] "
		}
		lines = append(lines, box+strings.Join(strings.Fields(item.Get("name").String()), " "))
	}
	return section(cmp.Or(oneLine(checklist.Get("name").String()), "Checklist"), strings.Join(lines, "\n"))
}
