package formats

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/internal/text/textfile"
)

func (b *Board) readEncoding() (err error) {
	label := b.options.Encoding
	if label == "" {
		return nil
	}
	if b.encoding, err = htmlindex.Get(label); err != nil {
		return fault.Invalid("encoding", "invalid_value", "cannot be %s; use a WHATWG label, such as utf-8, windows-1251 or shift_jis", say.Quote(label))
	}
	return nil
}

// decode returns a file's text, and warns if its encoding is a guess.
func (b *Board) decode(file string) (string, error) {
	if b.encoding != nil {
		text, err := textfile.DecodeAs(file, b.encoding)
		if err != nil {
			return "", fault.Invalid("encoding", "invalid_value", "is %s, and %s; name the one that the file was saved in", say.Quote(b.options.Encoding), err)
		}
		return text, nil
	}
	text, err := textfile.Decode(file)
	if err != nil {
		return "", unknownFormat(err.Error())
	}
	if textfile.Guesses(file) {
		line, word := firstBeyondASCII(text)
		b.Warnings.Add("the file is not UTF-8, so it was taken for Windows-1252, in which line %d has %s; if that is garbled, set encoding to the one that it was saved in",
			line, say.Quote(word))
	}
	return text, nil
}

// firstBeyondASCII returns the first word whose reading depends on the encoding.
func firstBeyondASCII(text string) (line int, word string) {
	const gaps = " \t\r\n,;\""
	at := max(0, strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }))
	word = text[strings.LastIndexAny(text[:at], gaps)+1:]
	if end := strings.IndexAny(word, gaps); end >= 0 {
		word = word[:end]
	}
	return strings.Count(text[:at], "\n") + 1, word
}
