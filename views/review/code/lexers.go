package code

import (
	"path"

	// Version 2 reads the XML of 279 lexers when any command starts, which takes 10 ms and 2.8 MB. This one builds a
	// lexer's rules when it is first used.
	"github.com/alecthomas/chroma"
	"github.com/alecthomas/chroma/lexers"
)

// nearestLanguages has a language that is close enough, for each kind of file that chroma does not know.
var nearestLanguages = map[string]string{".templ": "go", ".cjs": "javascript", ".mts": "typescript", ".cts": "typescript", ".jsonc": "javascript"}

// lexerFor goes by a file's name. It returns nil for a language that it does not know.
func lexerFor(file string) chroma.Lexer {
	if language, found := nearestLanguages[path.Ext(file)]; found {
		return lexers.Get(language)
	}
	return lexers.Match(path.Base(file))
}
