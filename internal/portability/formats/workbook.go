package formats

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// The limits on a workbook. Its sheets are read as streams, and the small parts whole.
const (
	maxUnpackedBytes = 400 << 20
	maxSmallPart     = 16 << 20
	maxSharedTexts   = 4 << 20
	maxSheets        = 100
)

// workbook is an XLSX file. Only the values of its cells are read: no formula is run.
//
// excelize would do this, but it unpacks every part except the sheets into memory, pictures too, and spills large
// sheets to temporary files. Its tables also cost megabytes in a server that never sees a workbook.
type workbook struct {
	parts  map[string]*zip.File
	shared []string
	// dates says which styles show a number as a date.
	dates    []bool
	from1904 bool
}

type sheetPart struct{ name, path string }

func badWorkbook(err error) error {
	if _, ours := errors.AsType[*fault.Error](err); ours || err == nil || errors.Is(err, errEnough) {
		return err
	}
	return fault.Invalid("file", "invalid_file", "cannot be read as XLSX (%s), as when a file is cut short; save it again", say.Cut(input.Storable(err.Error()), 200))
}

func (b *Board) readWorkbook(file string) error {
	w, sheets, err := openWorkbook(file)
	if err != nil {
		return badWorkbook(err)
	}
	var best table
	var names, tables []string
	var chosen string
	for _, s := range sheets {
		if names = append(names, say.Quote(s.name)); b.options.Sheet != "" && !strings.EqualFold(b.options.Sheet, s.name) {
			continue
		}
		t := b.findHeader(func(visit func(int, []string) error) error { return badWorkbook(w.rows(s.path, visit)) })
		if t.score > 1 {
			tables = append(tables, say.Quote(s.name))
		}
		if best.rows == nil || best.score < 2 && (t.score > best.score || best.at == 0) {
			best, chosen = t, s.name
		}
	}
	if best.rows == nil {
		return fault.Invalid("sheet", "invalid_value", "the workbook has no sheet %s; use one of: %s", say.Quote(b.options.Sheet), strings.Join(names, ", "))
	}
	if len(tables) > 1 {
		b.Warnings.Add("only the sheet %s was read; to read one of %s, name it with the sheet option", say.Quote(chosen), strings.Join(tables[1:], ", "))
	}
	if best.at == 0 {
		return cmp.Or(best.rows(func(int, []string) error { return nil }), error(fault.Invalid("file", "empty_file", "is empty from row 1; save it again")))
	}
	b.unit = "row"
	return b.readSheet("xlsx", best)
}

func openWorkbook(file string) (*workbook, []sheetPart, error) {
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, nil, err
	}
	w, unpacked := &workbook{parts: map[string]*zip.File{}}, uint64(0)
	for _, part := range archive.File {
		// archive/zip fails a part that turns out longer than it says.
		if unpacked += min(part.UncompressedSize64, maxUnpackedBytes+1); unpacked > maxUnpackedBytes {
			return nil, nil, fault.TooLarge("too_large", "the workbook unpacks to over %d MB; save the sheet as CSV", maxUnpackedBytes>>20)
		}
		w.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	if w.parts["xl/workbook.xml"] == nil {
		return nil, nil, unknownFormat("is a ZIP archive, but not an XLSX workbook")
	}
	sheets, err := w.listSheets()
	return w, sheets, cmp.Or(err, w.readStyles(), w.readShared())
}

// decode reads a small part, unless the workbook has none of that name.
func (w *workbook) decode(name string, into any) error {
	if w.parts[name] == nil {
		return nil
	}
	part, err := w.parts[name].Open()
	if err != nil {
		return err
	}
	defer part.Close()
	return xml.NewDecoder(io.LimitReader(part, maxSmallPart)).Decode(into)
}

func (w *workbook) listSheets() (sheets []sheetPart, err error) {
	var book struct {
		Settings struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			ID    string `xml:"id,attr"`
			State string `xml:"state,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		To []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err = cmp.Or(w.decode("xl/workbook.xml", &book), w.decode("xl/_rels/workbook.xml.rels", &links))
	targets := map[string]string{}
	for _, link := range links.To {
		if targets[link.ID] = path.Join("xl", link.Target); path.IsAbs(link.Target) {
			targets[link.ID] = link.Target[1:]
		}
	}
	taken := map[string]bool{}
	for _, s := range book.Sheets[:min(len(book.Sheets), maxSheets)] {
		if target := strings.ToLower(targets[s.ID]); w.parts[target] != nil && !taken[target] && cmp.Or(s.State, "visible") == "visible" {
			sheets, taken[target] = append(sheets, sheetPart{s.Name, target}), true
		}
	}
	if w.from1904 = book.Settings.From1904; err == nil && sheets == nil {
		err = errors.New("it has no sheet")
	}
	return sheets, err
}

var formatText = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`)

func (w *workbook) readStyles() error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Formats []format `xml:"numFmts>numFmt"`
		Cells   []format `xml:"cellXfs>xf"`
	}
	err := w.decode("xl/styles.xml", &styles)
	custom := map[int]bool{}
	for _, f := range styles.Formats {
		custom[f.ID] = strings.ContainsAny(formatText.ReplaceAllString(f.Code, ""), "dyDY")
	}
	for _, cell := range styles.Cells {
		id := cell.ID
		w.dates = append(w.dates, custom[id] || id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id >= 50 && id <= 58)
	}
	return err
}
