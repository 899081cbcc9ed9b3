package tasks

import (
	"strings"

	"github.com/lib/pq"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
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
		err := m.tx.Exec(`
			INSERT INTO mentions (plan_id, task_id, person_id, author, excerpt, created_at) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (task_id, person_id) DO UPDATE SET author = $4, excerpt = $5, created_at = $6`,
			m.tx.Plan.ID, taskID, id, m.tx.By.Name, excerptAt(text, found.Start), m.tx.Now)
		if err != nil {
			return err
		}
	}
	return nil
}

func noteMentions(tx *journal.Tx, taskID, old, text string) error {
	return (&mentioner{tx: tx}).note(taskID, old, text)
}

// NoteMentions records the people whom a new text about a task names.
func NoteMentions(tx *journal.Tx, taskID, text string) error {
	return noteMentions(tx, taskID, "", text)
}

// excerptAt is what the inbox shows of a text that has a mention at an offset.
func excerptAt(text string, offset int) string {
	return say.Cut(text[strings.LastIndexByte(text[:offset], '\n')+1:], board.MaxNoteChars)
}

// reviseMentions keeps the inbox from quoting a comment as it was. A person has one mention on a task, which is this
// comment's if it has the comment's words.
func reviseMentions(tx *journal.Tx, taskID, old, text string) error {
	var quoted []struct {
		PersonID string `db:"person_id"`
		Name     string `db:"name"`
	}
	err := tx.Select(&quoted, `
		SELECT m.person_id, p.name FROM mentions m JOIN people p ON p.id = m.person_id
		WHERE m.task_id = $1 AND strpos($2, rtrim(m.excerpt, '…')) > 0`, taskID, old)
	if err != nil {
		return fault.While("reading the task's mentions", err)
	}
	for _, person := range quoted {
		if found := mention.Find(text, []string{person.Name}); len(found) > 0 {
			err = tx.Exec(`UPDATE mentions SET excerpt = $3 WHERE task_id = $1 AND person_id = $2`, taskID, person.PersonID, excerptAt(text, found[0].Start))
		} else {
			err = quoteEarlier(tx, taskID, person.PersonID, person.Name, old)
		}
		if err != nil {
			return fault.While("revising a mention", err)
		}
	}
	return noteMentions(tx, taskID, old, text)
}

// quoteEarlier gives a person's mention to the newest other comment that names them, or else to the description. With
// neither, it removes the mention.
func quoteEarlier(tx *journal.Tx, taskID, personID, name, gone string) error {
	var texts []struct {
		Author string `db:"author"`
		Body   string `db:"body"`
	}
	err := tx.Select(&texts, `
		SELECT author, body FROM (
			SELECT author, body, seq FROM comments WHERE task_id = $1 AND author_id <> $2 AND body <> $3
			UNION ALL SELECT 'Someone', description, -1 FROM tasks WHERE id = $1) texts
		WHERE strpos(body, '@') > 0 ORDER BY seq DESC LIMIT $4`, taskID, personID, gone, maxEarlierMentions)
	if err != nil {
		return err
	}
	for _, text := range texts {
		if found := mention.Find(text.Body, []string{name}); len(found) > 0 {
			return tx.Exec(`UPDATE mentions SET author = $3, excerpt = $4 WHERE task_id = $1 AND person_id = $2`,
				taskID, personID, text.Author, excerptAt(text.Body, found[0].Start))
		}
	}
	return tx.Exec(`DELETE FROM mentions WHERE task_id = $1 AND person_id = $2`, taskID, personID)
}

// maxEarlierMentions bounds the texts that quoteEarlier reads.
const maxEarlierMentions = 50
