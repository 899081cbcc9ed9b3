// Package chart draws a plan's numbers as SVG, and lays them out as tables. The drawings have no style
// sheet, so that they look the same in a page and alone.
package chart

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
)

const (
	width      = 480
	plotHeight = 240
	// The box that holds the marks of a chart with two axes.
	left, right, top, bottom = 44.0, width - 12.0, 30.0, plotHeight - 24.0
)

// The colours have enough contrast on both a light and a dark page.
const (
	grey   = "#8b909c"
	blue   = "#4b93d9"
	amber  = "#c98a1b"
	violet = "#8279ea"
	red    = "#dd5459"
	green  = "#2f9e66"
)

// Figure is one chart.
type Figure struct {
	Name, Title string
	// Summary says what it shows, in a sentence.
	Summary string
	// Head and Rows are its numbers as a table, and Data as they are sent in JSON.
	Head []string
	Rows [][]string
	Data any

	height float64
	marks  []mark
	labels []label
}

type mark struct {
	path, fill, stroke, opacity, tip string
}

type label struct {
	x, y         float64
	anchor, text string
}

func (f *Figure) say(x, y float64, anchor, text string) {
	f.labels = append(f.labels, label{math.Round(x), math.Round(y), anchor, text})
}

func (f *Figure) fill(path, colour, tip string) {
	f.marks = append(f.marks, mark{path: path, fill: colour, stroke: "none", opacity: "1", tip: tip})
}

func (f *Figure) box(x, y, w, h float64, colour, tip string) {
	f.fill(fmt.Sprintf("M%.1f %.1fh%.1fv%.1fh%.1fz", x, y, w, h, -w), colour, tip)
}

func (f *Figure) rule(y float64, colour, opacity string) {
	f.marks = append(f.marks, mark{path: fmt.Sprintf("M%g %.1fH%g", left, y, right), fill: "none", stroke: colour, opacity: opacity})
}

type key struct{ name, colour string }

func (f *Figure) legend(keys ...key) {
	x := 4.0
	for _, k := range keys {
		f.box(x, 6, 9, 9, k.colour, "")
		f.say(x+13, 15, "start", k.name)
		x += 24 + 7*float64(len(k.name))
	}
}

// empty puts words in place of a drawing.
func (f *Figure) empty(text string) {
	f.height = 80
	f.say(width/2, 44, "middle", text)
}

// axes draws a scale from 0 past most, with the dates under it. It returns where a value goes.
func (f *Figure) axes(most float64, unit string, dates []string, x func(int) float64) (y func(float64) float64) {
	f.height = plotHeight
	step := roundStep(most / 4)
	steps := max(math.Ceil(most/step), 1)
	y = func(value float64) float64 { return bottom - (bottom-top)*value/(steps*step) }
	for i := 0.0; i <= steps; i++ {
		f.rule(y(i*step), "currentColor", "0.2")
		f.say(left-6, y(i*step)+4, "end", short(i*step)+unit)
	}
	last := len(dates) - 1
	f.say(right, plotHeight-6, "end", dayName(dates[last]))
	if last > 0 {
		f.say(left, plotHeight-6, "start", dayName(dates[0]))
	}
	if last > 3 {
		f.say(x(last/2), plotHeight-6, "middle", dayName(dates[last/2]))
	}
	return y
}

// roundStep returns the first of 1, 2, 5, 10, 20 and so on that is no smaller than least.
func roundStep(least float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 5 * power} {
			if step >= least {
				return step
			}
		}
	}
}

func short(n float64) string {
	if n >= 10_000 {
		return fmt.Sprintf("%gk", n/1000)
	}
	return fmt.Sprintf("%g", n)
}

func dayName(date string) string {
	day, _ := time.Parse(time.DateOnly, date) // the charts wrote it
	return day.Format("Jan 2")
}

// unitFor returns the unit in which a number of seconds reads best.
func unitFor(seconds int64) (size float64, name string) {
	switch {
	case seconds >= 48*3600:
		return 24 * 3600, " d"
	case seconds >= 2*3600:
		return 3600, " h"
	case seconds >= 120:
		return 60, " min"
	}
	return 1, " s"
}

func duration(seconds int64) string {
	size, unit := unitFor(seconds)
	return fmt.Sprintf("%g%s", math.Round(10*float64(seconds)/size)/10, unit)
}

// fit returns text on one line, cut to about so many narrow letters. It drops what XML cannot hold.
func fit(text string, room int) string {
	var out strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if room--; r >= 0x1100 { // East Asian scripts and emoji are twice as wide
			room--
		}
		if room < 0 {
			return out.String() + "…"
		}
		if !unicode.IsControl(r) && r != 0xFFFE && r != 0xFFFF {
			out.WriteRune(r)
		}
	}
	return out.String()
}
