package proposal

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// Identity is what a source calls a card.
type Identity struct {
	Name   string `json:"name,omitempty"`
	Title  string `json:"title"`
	Parent string `json:"parent,omitempty"` // its title
}

// Identities returns each card's.
func Identities(cards []Card) []Identity {
	titles := make(map[string]string, len(cards))
	for _, card := range cards {
		titles[card.Key] = card.Title.Value
	}
	delete(titles, "")
	all := make([]Identity, len(cards))
	for i, card := range cards {
		all[i] = Identity{Name: card.Name, Title: card.Title.Value, Parent: titles[card.ParentID.Value]}
	}
	return all
}

// Candidates returns cards as Match takes them.
func Candidates(cards []Card) []Candidate {
	index := make(map[string]int, len(cards))
	for i, card := range cards {
		index[card.Key] = i
	}
	all := make([]Candidate, len(cards))
	for i, card := range cards {
		said := wire.Task{
			Description: card.Description.Value, Assignee: card.Assignee.Value, Labels: card.Labels.Value, Due: &card.Due.Value,
			Priority: card.Priority.Value, Effort: card.Effort.Or(board.BlankTask().Effort),
		}
		all[i] = Candidate{Name: card.Name, Title: card.Title.Value, Parent: -1, Details: string(Digests(&said, Details...))}
		if parent, proposed := index[card.ParentID.Value]; proposed && card.ParentID.Value != "" {
			all[i].Parent = parent
		}
	}
	return all
}

// Tombstone is what is kept of a purged card's title: enough to know its line again, and nothing to read.
func Tombstone(title string) string {
	sum := sha256.Sum256([]byte(Fold(title)))
	return hex.EncodeToString(sum[:8])
}
