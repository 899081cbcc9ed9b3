package output

import (
	"bytes"
	"strings"
	"sync"

	"github.com/planboard-dev/planboard/wire"
)

// The server keeps this much of a log's start and end, so there is no use in holding more for it.
const (
	headBytes  = 512 << 10
	tailBytes  = 1536 << 10
	chunkBytes = 128 << 10
)

// Tail keeps the end of the valid text that is written to it.
type Tail struct {
	limit int
	text  []byte
	cut   bool
}

// NewTail returns a Tail of about limit bytes.
func NewTail(limit int) *Tail { return &Tail{limit: limit} }

func (t *Tail) Write(text []byte) (int, error) {
	// Letting it grow to twice its limit means that each byte is moved at most once.
	if t.text = append(t.text, text...); len(t.text) > 2*t.limit {
		t.text, t.cut = append(t.text[:0], t.bytes()...), true
	}
	return len(text), nil
}

func (t *Tail) bytes() []byte { return t.text[runeStart(t.text, max(len(t.text)-t.limit, 0)):] }

// String returns the last lines, or the end of the last line if that is too long.
func (t *Tail) String() string {
	text := bytes.TrimSpace(t.bytes())
	if t.cut || len(t.text) > t.limit {
		text = text[bytes.IndexByte(text, '\n')+1:]
	}
	return strings.TrimSpace(string(text))
}

// Log holds the start and the end of a run's output until they are sent. Writing never waits for sending.
type Log struct {
	mu      sync.Mutex
	head    []byte
	tail    Tail
	size    int64
	midLine bool
}

// NewLog returns an empty Log.
func NewLog() *Log { return &Log{tail: Tail{limit: tailBytes}} }

// Write adds whole characters, such as a Filter passes on.
func (l *Log) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add(text)
	return len(text), nil
}

// Line adds text as a line of its own.
func (l *Log) Line(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.midLine {
		text = "\n" + text
	}
	l.add([]byte(text + "\n"))
}

// EndLine ends the last line, if it has no end.
func (l *Log) EndLine() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.midLine {
		l.add([]byte("\n"))
	}
}

func (l *Log) add(text []byte) {
	if len(text) == 0 {
		return
	}
	forHead := 0
	if l.size == int64(len(l.head)) {
		forHead = runeStart(text, headBytes-len(l.head))
	}
	l.head = append(l.head, text[:forHead]...)
	_, _ = l.tail.Write(text[forHead:])
	l.size, l.midLine = l.size+int64(len(text)), text[len(text)-1] != '\n'
}

// From returns the first piece that is still held at or after offset. Its text is empty if there is none.
func (l *Log) From(offset int64) wire.LogChunk {
	l.mu.Lock()
	defer l.mu.Unlock()
	held, start := l.head, int64(0)
	if offset >= int64(len(l.head)) {
		held = l.tail.bytes()
		start = l.size - int64(len(held))
	}
	offset = max(offset, start)
	held = held[offset-start:]
	return wire.LogChunk{Offset: offset, Text: string(held[:runeStart(held, chunkBytes)])}
}
