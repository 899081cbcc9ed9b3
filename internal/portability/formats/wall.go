package formats

import (
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

// namesLanes reports whether a header is that of a board drawn as a table: To do, Doing, Done. With only two
// columns, the second is more likely a tick.
func namesLanes(header []string) bool {
	var kinds []wire.Kind
	for _, cell := range header {
		if !isBlank(cell) {
			kinds = append(kinds, kindOf(cell))
		}
	}
	return len(kinds) > 2 && !slices.Contains(kinds, "") && slices.Contains(kinds, wire.KindActive) && slices.Contains(kinds, wire.KindDone)
}

// readWall reads a table whose columns are lanes, and whose every cell is a card.
func (b *Board) readWall(t table) error {
	b.Warnings.Add("each column was read as a lane, and each cell as a card; if each row is a card, say which column has the titles, as in columns=#1=title")
	for _, field := range []string{"description", "assignee", "labels", "due", "priority", "effort", "parent", "archived", "capabilities", asMetadata, "deps"} {
		b.Lacks[field] = true
	}
	lanes := make([]string, max(len(t.header), maxColumns+1))
	for i, name := range t.header {
		lanes[i] = b.lane(name, "")
	}
	return t.eachRow(func(number int, cells []string) error {
		for i, title := range cells {
			if isBlank(title) {
				continue
			}
			c := newCard(number)
			c.Title, c.Status = title, lanes[i]
			if err := b.add(c, nil); err != nil {
				return err
			}
		}
		return nil
	})
}
