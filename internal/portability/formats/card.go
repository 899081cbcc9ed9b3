package formats

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

var blank = board.BlankTask()

func newCard(line int) *Card { return &Card{Task: blank, Parent: -1, line: line} }

// add puts a card on the board, cut to the board's limits.
func (b *Board) add(c *Card, more extras) error {
	if len(b.Cards) == MaxCards {
		return tooMany(MaxCards, "cards")
	}
	b.fitText(c)
	b.fitNames(c)
	b.fitComments(c)
	if len(more) > 0 {
		c.Metadata = more.encode(func(name string) { b.warn(c, "%s does not fit in the metadata, and was left out", say.Quote(name)) })
	}
	b.spent.bytes += len(c.Title) + len(c.Description) + len(c.Metadata) + 20*len(c.Labels)
	switch {
	case b.spent.bytes > maxTextBytes:
		return fault.TooLarge("too_large", "the file's cards hold over %d MB of text; split it, or ignore some columns", maxTextBytes>>20)
	case b.spent.comments > maxComments:
		return tooMany(maxComments, "comments")
	}
	b.name(c)
	b.Cards = append(b.Cards, c)
	return nil
}

// titleKey starts the key of a card that has no id.
const titleKey = "title:"

// IDOf returns the file's own id in a card's key, or "" if it has none. A key that was hashed is taken for a long title.
func IDOf(key string) string {
	id, _, _ := strings.Cut(key, "\n")
	if hashed := len(id) == 2*sha256.Size; hashed || strings.HasPrefix(id, titleKey) {
		return ""
	}
	return key
}

// name gives a card a key that no other has. One with no id goes by its title.
func (b *Board) name(c *Card) {
	given := c.Key != ""
	key := cmp.Or(c.Key, titleKey+c.Title)
	if len(key) > input.MaxNameChars || strings.Contains(key, "\n") || input.CheckStorable("", key) != nil {
		key = fmt.Sprintf("%x", sha256.Sum256([]byte(key)))
	}
	for _, alias := range append(c.aliases, c.Key) {
		if _, taken := b.keys[foldRef(alias)]; !taken && alias != "" {
			b.keys[foldRef(alias)] = len(b.Cards)
		}
	}
	c.Key, c.aliases = key, nil
	if b.seen[key]++; b.seen[key] > 1 {
		if c.Key = fmt.Sprintf("%s\n%d", key, b.seen[key]); given {
			b.warn(c, "an earlier card has the id %s too; both were kept, and references go to the first", say.Quote(key))
		}
	}
}

func (b *Board) fitText(c *Card) {
	c.Title, c.Description = input.Storable(c.Title), input.Storable(c.Description)
	if b.Own == nil && b.Columns == nil { // a table's reader knows whether to trim
		c.Title = strings.TrimSpace(c.Title)
	}
	if strings.TrimSpace(c.Title) == "" {
		c.Title, c.Untitled = "", true
		b.warn(c, "has no title, and was given one")
		first, _, _ := strings.Cut(strings.TrimSpace(c.Description), "\n")
		c.Title = cmp.Or(oneLine(first), "Untitled")
	}
	if short := say.Cut(c.Title, board.MaxTitleChars); short != c.Title {
		c.Title, c.Description = short, paragraphs(c.Title, c.Description)
		b.warn(c, "the title was cut to %d characters; the description starts with all of it", board.MaxTitleChars)
	}
	if len(c.Description) > board.MaxTextBytes {
		c.Description = cutBytes(c.Description, board.MaxTextBytes)
		b.warn(c, "the description was cut to %d kB", board.MaxTextBytes>>10)
	}
	if !(c.Effort >= 0 && c.Effort <= board.MaxMagnitude) {
		b.warn(c, "the estimate %g is out of range, and was left out", c.Effort)
		c.Effort = blank.Effort
	}
	if c.Priority < -board.MaxMagnitude || c.Priority > board.MaxMagnitude {
		b.warn(c, "the priority %d is out of range, and was left out", c.Priority)
		c.Priority = blank.Priority
	}
}

func (b *Board) fitNames(c *Card) {
	name := func(text string) string {
		short := oneLine(text)
		if len(text) > input.MaxNameChars && strings.HasSuffix(short, "…") {
			b.warn(c, "%s was cut to %d characters", say.Quote(text), input.MaxNameChars)
		}
		return short
	}
	list := func(given []string) []string {
		names := []string{}
		for _, text := range given {
			if len(names) == input.MaxNames {
				b.warn(c, "only its first %d labels or capabilities were kept", input.MaxNames)
				break
			}
			if text = name(text); text != "" && !slices.Contains(names, text) {
				names = append(names, text)
			}
		}
		return names
	}
	c.Assignee, c.Labels, c.Capabilities = name(c.Assignee), list(c.Labels), list(c.Capabilities)
}

func (b *Board) fitComments(c *Card) {
	c.Comments = slices.DeleteFunc(c.Comments, func(comment wire.Comment) bool { return strings.TrimSpace(comment.Body) == "" })
	if b.Own == nil && !slices.ContainsFunc(c.Comments, func(comment wire.Comment) bool { return comment.CreatedAt.IsZero() }) {
		slices.SortStableFunc(c.Comments, func(x, y wire.Comment) int { return x.CreatedAt.Compare(y.CreatedAt) })
	}
	for i := range c.Comments {
		comment := &c.Comments[i]
		if comment.Body = input.Storable(comment.Body); len(comment.Body) > board.MaxTextBytes {
			comment.Body = cutBytes(comment.Body, board.MaxTextBytes)
			b.warn(c, "a comment was cut to %d kB", board.MaxTextBytes>>10)
		}
		comment.Author = oneLine(comment.Author)
		b.spent.bytes += len(comment.Body)
	}
	b.spent.comments += len(c.Comments)
}

func (c *Card) comment(author, body string, at time.Time) {
	c.Comments = append(c.Comments, wire.Comment{Author: author, AuthorKind: wire.Person, Body: body, CreatedAt: at})
}

// assign gives a card the first of its assignees, since it can have one. The metadata lists them all.
func (b *Board) assign(c *Card, names []string, more *extras) {
	if len(names) > 0 {
		c.Assignee = names[0]
	}
	if len(names) > 1 {
		for _, name := range names {
			more.text("assignees", name)
		}
		b.warn(c, "has %d assignees; it goes to the first, and the metadata lists all", len(names))
	}
}

// oneLine returns text as a name.
func oneLine(text string) string {
	text = input.Storable(text)
	if strings.ContainsFunc(text, unicode.IsControl) {
		text = strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
	}
	return say.Cut(strings.TrimSpace(text), input.MaxNameChars)
}

func cutBytes(text string, most int) string {
	return strings.ToValidUTF8(text[:most-len("…")], "") + "…"
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" }), "\n\n")
}

// section returns a text under a heading, unless it is empty.
func section(heading, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return "### " + heading + "\n\n" + text
}
