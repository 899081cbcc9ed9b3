package formats

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/fault"
)

// maxElementBytes bounds what one tag or text of a sheet can make the decoder hold. A cell has 32,767 characters.
const maxElementBytes = 2 << 20

// walk streams a part's elements. It gives closed the text that was in them, but not their phonetic guides.
func (w *workbook) walk(name string, open func(xml.StartElement), closed func(name string, text *strings.Builder) error) error {
	part, err := w.parts[name].Open()
	if err != nil {
		return err
	}
	defer part.Close()
	metered := &io.LimitedReader{R: part}
	decoder := xml.NewDecoder(bufio.NewReader(metered))
	var text strings.Builder
	for depth, inText, phonetic := 0, false, false; ; {
		metered.N = maxElementBytes
		token, err := decoder.RawToken()
		switch {
		case metered.N == 0 || text.Len() > maxElementBytes || depth > maxNesting:
			return fault.TooLarge("too_large", "the workbook has a cell of over %d MB, or nests over %d levels deep; save the sheet as CSV", maxElementBytes>>20, maxNesting)
		case errors.Is(err, io.EOF) && depth == 0:
			return nil
		case err != nil:
			return err
		}
		switch t := token.(type) {
		case xml.StartElement:
			depth, inText, phonetic = depth+1, t.Name.Local == "t" || t.Name.Local == "v", phonetic || t.Name.Local == "rPh"
			open(t)
		case xml.CharData:
			if inText && !phonetic {
				text.Write(t)
			}
		case xml.EndElement:
			depth, inText, phonetic = depth-1, false, phonetic && t.Name.Local != "rPh"
			if err := closed(t.Name.Local, &text); err != nil {
				return err
			}
		}
	}
}

var escapedRune = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// takeText empties the builder.
func takeText(builder *strings.Builder) string {
	text := builder.String()
	if builder.Reset(); strings.Contains(text, "_x") {
		text = escapedRune.ReplaceAllStringFunc(text, func(escape string) string {
			code, _ := strconv.ParseUint(escape[2:6], 16, 16)
			return string(rune(code))
		})
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

func (w *workbook) readShared() error {
	const name = "xl/sharedstrings.xml"
	if w.parts[name] == nil {
		return nil
	}
	bytes := 0
	return w.walk(name, func(xml.StartElement) {}, func(element string, text *strings.Builder) error {
		if element == "si" {
			if bytes += text.Len(); bytes > MaxBytes || len(w.shared) == maxSharedTexts {
				return fault.TooLarge("too_large", "the workbook holds over %d MB of text, or %d texts; split it", MaxBytes>>20, maxSharedTexts)
			}
			w.shared = append(w.shared, takeText(text))
		}
		return nil
	})
}

func (w *workbook) rows(name string, visit func(int, []string) error) error {
	var cells []string
	var number, column, style int
	var kind string
	return w.walk(name, func(element xml.StartElement) {
		switch element.Name.Local {
		case "row":
			given, _ := strconv.Atoi(attribute(element, "r"))
			number, column, cells = max(given, number+1), -1, cells[:0]
		case "c":
			column, kind = max(columnIndex(attribute(element, "r")), column+1), attribute(element, "t")
			style, _ = strconv.Atoi(attribute(element, "s"))
		}
	}, func(element string, text *strings.Builder) error {
		switch {
		case element == "row":
			return visit(number, cells)
		case element != "c" || text.Len() == 0:
		case column >= maxColumns || column < len(cells):
			return errors.New("a cell is out of place, or past the last column that is read")
		default:
			cells = append(append(cells, make([]string, column-len(cells))...), w.value(takeText(text), kind, style))
		}
		return nil
	})
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// columnIndex returns 27 for AB3, and -1 for no reference.
func columnIndex(reference string) int {
	n := 0
	for _, letter := range []byte(reference[:min(len(reference), 3)]) {
		if letter >= 'A' && letter <= 'Z' {
			n = n*26 + int(letter-'A') + 1
		}
	}
	return n - 1
}

// value returns a cell as a CSV file would have it, with dates in ISO order.
func (w *workbook) value(text, kind string, style int) string {
	n, err := strconv.ParseFloat(text, 64)
	switch {
	case kind == "e":
		return ""
	case err != nil || math.IsNaN(n):
		return text
	case kind == "s" && n >= 0 && n < float64(len(w.shared)):
		return w.shared[int(n)]
	case kind == "b":
		return strconv.FormatBool(n != 0)
	case kind != "" && kind != "n", math.Abs(n) > 1e20, n != 0 && math.Abs(n) < 1e-20:
		return text
	case style >= 0 && style < len(w.dates) && w.dates[style] && n > 0 && n < 100_000:
		if w.from1904 {
			n += 1462
		}
		return strings.TrimSuffix(spreadsheetEpoch.Add(time.Duration(n*86400+0.5)*time.Second).Format(time.DateTime), " 00:00:00")
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}
