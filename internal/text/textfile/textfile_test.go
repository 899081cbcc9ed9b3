package textfile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/text/textfile"
)

var western = []string{
	"", "a", "é", "Café", "Søren\nÅse\n", "Zoë’s “plan” – 5 €", "„Gruß“ für alle", "« voilà\u00a0» déjà",
	`Add <meta charset="koi8-r"> to the café's page`,
	strings.Repeat("A plain card\n", 200) + "Café\n",
}

var worldwide = []string{"🎉", "Ship it 🎉\n", "标题\n任务\n", "タスク", "Задача", "a lost \ufffd letter"}

func TestEachEncodingReadsTheSame(t *testing.T) {
	all := slices.Concat(western, worldwide)
	for name, c := range map[string]struct {
		saved encoding.Encoding
		texts []string
	}{
		"UTF-8":             {unicode.UTF8, all},
		"UTF-8 with a mark": {unicode.UTF8BOM, all},
		"UTF-16LE":          {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), all},
		"UTF-16BE":          {unicode.UTF16(unicode.BigEndian, unicode.UseBOM), all},
		"Windows-1252":      {charmap.Windows1252, western},
	} {
		for _, want := range c.texts {
			file, err := c.saved.NewEncoder().String(want)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := textfile.Decode(file); got != want || err != nil {
				t.Errorf("%.40q in %s: got %.40q, %v", want, name, got, err)
			}
		}
	}
}

func TestUTF8IsNotCopied(t *testing.T) {
	file := "\ufeff" + strings.Repeat("Café\n", 1000)
	expect.Equal(t, "allocations", testing.AllocsPerRun(10, func() { _, _ = textfile.Decode(file) }), 0)
}

func TestTheEndMarkOfDOSIsDropped(t *testing.T) {
	if got, err := textfile.Decode("a\r\n\x1a"); got != "a\r\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatIsNotTextIsRefusedByItsLine(t *testing.T) {
	for file, want := range map[string]string{
		"PK\x03\x04\n\x00\x00":       "line 2 has a NUL byte",
		"a\x00\xe9\x00":              "UTF-16 with no byte order mark; save it as UTF-8",
		"\xef\xbb\xbfé\n\ncaf\xe9\n": "line 3 is not UTF-8",
	} {
		_, err := textfile.Decode(file)
		expect.Contains(t, fmt.Sprint(err), want)
	}
}
