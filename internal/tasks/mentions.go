package tasks

import (
	"strings"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/tasks/store"
	"github.com/planboard-dev/planboard/internal/text/mention"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// mentioner records the people whom one write's texts name.
type mentioner struct {
	tx         *journal.Tx
	ids, names []string // of everyone, read at the first @
}

// note records those whom text names and old did not. The inbox shows it only to one who may see the plan.
func (m *mentioner) note(taskID, old, text string) error {
	if !strings.Contains(text, "@") {
		return nil
	}
	if m.ids == nil {
		var people struct {
			IDs   pq.StringArray `db:"ids"`
			Names pq.StringArray `db:"names"`
		}
		if _, err := m.tx.Find(&people, `SELECT array_agg(id) AS ids, array_agg(name) AS names FROM people WHERE active`); err != nil {
			return err
		}
		m.ids, m.names = store.OrEmpty(people.IDs), people.Names
	}
	told := map[string]bool{m.tx.By.ID: true}
	for _, found := range mention.Find(old, m.names) {
		told[m.ids[found.Name]] = true
	}
	for _, found := range mention.Find(text, m.names) {
		id := m.ids[found.Name]
		if told[id] {
			continue
		}
		told[id] = true
		line := text[strings.LastIndexByte(text[:found.Start], '\n')+1:]
		err := m.tx.Exec(`
			INSERT INTO mentions (plan_id, task_id, person_id, author, excerpt, created_at) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (task_id, person_id) DO UPDATE SET author = $4, excerpt = $5, created_at = $6`,
			m.tx.Plan.ID, taskID, id, m.tx.By.Name, say.Cut(line, board.MaxNoteChars), m.tx.Now)
		if err != nil {
			return err
		}
	}
	return nil
}

func noteMentions(tx *journal.Tx, taskID, old, text string) error {
	return (&mentioner{tx: tx}).note(taskID, old, text)
}
