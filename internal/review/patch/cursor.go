package patch

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// cursor reads a diff a line at a time. It reads hunks itself: gitdiff refuses a whole diff for one hunk that is
// miscounted or cut short, and copies every line that it reads.
type cursor struct{ rest string }

func (c *cursor) at(prefix string) bool { return strings.HasPrefix(c.rest, prefix) }

// next returns a line without its newline.
func (c *cursor) next() (line string) {
	line, c.rest, _ = strings.Cut(c.rest, "\n")
	return line
}

func (c *cursor) nextTrimmed() string { return strings.TrimSuffix(c.next(), "\r") }

// skipHunks returns the text of the hunks that come next.
func (c *cursor) skipHunks() string {
	start := c.rest
	c.eachHunk(func(hunkHead) {}, func(wire.DiffLine) {})
	return start[:len(start)-len(c.rest)]
}

// hunkHead is a hunk's first line, and then keeps count as the hunk is read.
type hunkHead struct {
	// old and new are the numbers of the next line.
	old, new int
	// oldLeft and newLeft are how many more lines the hunk claims to have.
	oldLeft, newLeft int
	heading          string
}

var hunkRanges = regexp.MustCompile(`^@@ *-(\d{1,9})(?:,(\d{1,9}))? +\+(\d{1,9})(?:,(\d{1,9}))? *@@`)

// readHunkHead lets a hunk that gives no numbers go on from the one before it.
func readHunkHead(line string, before hunkHead) hunkHead {
	found := hunkRanges.FindStringSubmatch(line)
	if found == nil {
		return hunkHead{old: before.old, new: before.new, heading: strings.Trim(line, "@ ")}
	}
	head := hunkHead{heading: strings.TrimSpace(line[len(found[0]):])}
	head.old, head.oldLeft = readRange(found[1], found[2])
	head.new, head.newLeft = readRange(found[3], found[4])
	return head
}

// readRange returns a range's first line and its length. An empty range names the line before it.
func readRange(startDigits, countDigits string) (first, count int) {
	first, _ = strconv.Atoi(startDigits)
	count, err := strconv.Atoi(countDigits)
	if err != nil {
		count = 1
	}
	if count == 0 || first == 0 {
		first++
	}
	return first, count
}

// eachHunk calls start for each hunk that comes next, and then each for its lines, whose bytes are as the diff has them.
func (c *cursor) eachHunk(start func(hunkHead), each func(wire.DiffLine)) {
	head := hunkHead{old: 1, new: 1}
	for c.at("@@") {
		head = readHunkHead(c.nextTrimmed(), head)
		start(head)
		for looked := len(c.rest); ; {
			for range c.skipBlanks(head) {
				each(head.number(wire.DiffLine{Kind: wire.LineSame}))
			}
			if len(c.rest) <= looked { // once for each stretch of spaces, however long
				looked = c.skipPadding(head)
			}
			if !c.inHunk(head) {
				break
			}
			line := lineOf(c.next())
			if line.NoNewline = c.at(`\`); line.NoNewline {
				c.next()
			}
			each(head.number(line))
		}
	}
}

// skipBlanks passes empty lines, and returns how many of them are unchanged lines that an editor has taken the space from.
func (c *cursor) skipBlanks(head hunkHead) int {
	after := strings.TrimLeft(c.rest, "\n")
	blanks := len(c.rest) - len(after)
	c.rest = after
	if blanks == 0 || c.inHunk(head) {
		return blanks
	}
	return min(blanks, head.oldLeft, head.newLeft)
}

// skipPadding passes lines of only spaces, if the hunk has no room for them and does not go on after them. It returns
// how much of the diff lies beyond them.
func (c *cursor) skipPadding(head hunkHead) (beyond int) {
	ahead := *c
	for peek := ahead; peek.rest != "" && strings.Trim(peek.next(), " \t\r") == ""; {
		ahead = peek
	}
	if full := head.oldLeft == 0 || head.newLeft == 0; full && !ahead.inHunk(head) && !ahead.at(`\`) {
		*c = ahead
	}
	return len(ahead.rest)
}

// inHunk reports whether the next line is one of the hunk's. It trusts the hunk's counts only where a line could be either.
func (c *cursor) inHunk(head hunkHead) bool {
	claimsMore := head.oldLeft > 0 || head.newLeft > 0
	switch {
	case c.rest == "":
		return false
	case c.at("--- ") && c.atNames():
		ahead := *c
		ahead.next()
		ahead.next()
		endsHunk := head.oldLeft == 1 && head.newLeft == 1
		return endsHunk || claimsMore && !ahead.at("@@")
	case c.at("-- \n"): // or else the signature of a mail
		return claimsMore
	case c.at("+"), c.at("-"), c.at(" "):
		return true
	case c.at("@@"), c.at("diff -"), c.at(wire.DiffNotePrefix):
		return false
	}
	return head.oldLeft > 0 && head.newLeft > 0 // an unchanged line that has lost its space
}

func lineOf(text string) wire.DiffLine {
	switch text[0] {
	case '+':
		return wire.DiffLine{Kind: wire.LineAdded, Text: text[1:]}
	case '-':
		return wire.DiffLine{Kind: wire.LineRemoved, Text: text[1:]}
	}
	return wire.DiffLine{Kind: wire.LineSame, Text: strings.TrimPrefix(text, " ")}
}

// number gives the hunk's next line its numbers.
func (h *hunkHead) number(line wire.DiffLine) wire.DiffLine {
	if line.Kind != wire.LineAdded {
		line.Old = h.old
		h.old, h.oldLeft = h.old+1, max(h.oldLeft-1, 0)
	}
	if line.Kind != wire.LineRemoved {
		line.New = h.new
		h.new, h.newLeft = h.new+1, max(h.newLeft-1, 0)
	}
	return line
}
