package team

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/internal/text/terminal"
)

// Row is one agent's status line.
type Row struct{ Name, About, Doing string }

// A Screen prints what agents say, and their status. On a terminal the status lines stay below the rest, and are drawn
// again in place. Elsewhere, each is printed when it changes.
type Screen struct {
	out  io.Writer
	live bool

	mu    sync.Mutex
	shown []string
	last  map[string]Row
}

// NewScreen returns a Screen.
func NewScreen(out io.Writer) *Screen { return &Screen{out: out, live: terminal.Is(out)} }

// Say prints a line, which is about an agent unless the name is "".
func (s *Screen) Say(name, text string) {
	s.print(time.Now().Format(time.TimeOnly), name, text)
}

func (s *Screen) print(clock, name, text string) {
	if name != "" {
		name = "[" + name + "]"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.draw(terminal.Line(clock+" "+name+" "+text)+"\n", s.shown)
}

// LinesOf returns a writer for a runner's lines, each of which starts with the time.
func (s *Screen) LinesOf(name string) io.Writer { return lines{s, name} }

type lines struct {
	screen *Screen
	name   string
}

func (l lines) Write(line []byte) (int, error) {
	clock, text, _ := strings.Cut(string(line), " ")
	l.screen.print(clock, l.name, text)
	return len(line), nil
}

// Show brings the status lines up to date.
func (s *Screen) Show(rows []Row) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var nameCells, aboutCells int
	for _, row := range rows {
		nameCells, aboutCells = max(nameCells, terminal.Cells(row.Name)), max(aboutCells, terminal.Cells(row.About))
	}
	var all []string
	var news strings.Builder
	last := map[string]Row{}
	for _, row := range rows {
		line := padded(row.Name, nameCells) + padded(row.About, aboutCells) + terminal.Line(row.Doing)
		all, last[row.Name] = append(all, terminal.Cut(line, max(terminal.Width(s.out)-1, 0))), row
		if s.last[row.Name] != row {
			fmt.Fprintln(&news, time.Now().Format(time.TimeOnly), line)
		}
	}
	changed := news.Len() > 0 || len(last) != len(s.last)
	switch s.last = last; {
	case !s.live:
		s.draw(news.String(), nil)
	case changed:
		s.draw("", all)
	}
}

func padded(text string, cells int) string {
	return terminal.Line(text) + strings.Repeat(" ", max(cells-terminal.Cells(text), 0)+2)
}

// draw takes the status lines away, prints some text, and puts new ones below it.
func (s *Screen) draw(text string, status []string) {
	if len(s.shown) > 0 {
		text = fmt.Sprintf("\x1b[%dA\x1b[J", len(s.shown)) + text
	}
	for _, line := range status {
		text += line + "\n"
	}
	if s.shown = status; text != "" {
		_, _ = io.WriteString(s.out, text) // the agents go on if the terminal is gone
	}
}
