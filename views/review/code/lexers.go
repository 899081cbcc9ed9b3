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
	lexer := lexers.Match(path.Base(file))
	if lexer == nil {
		return nil
	}
	// Chroma's lexers for these read the whole text before they give a token, so that no deadline could stop them.
	switch lexer.Config().Name {
	case "markdown":
		return markdown
	case "PHTML":
		return lexers.Get("php")
	case "Svelte":
		return lexers.Get("html")
	case "reStructuredText", "Org Mode", "Cassandra CQL", "Raku": // a block in these can name one of the above
		return nil
	}
	return lexer
}

// markdown colours headings and code.
var markdown = chroma.MustNewLazyLexer(&chroma.Config{Name: "markdown"}, func() chroma.Rules {
	return chroma.Rules{
		"root": {
			{Pattern: "^ *```.*", Type: chroma.LiteralString, Mutator: chroma.Push("fenced")},
			{Pattern: "^#{1,6} .*", Type: chroma.GenericHeading},
			{Pattern: "`[^`\n]+`", Type: chroma.LiteralString},
			{Pattern: "[^`\n]+|[`\n]", Type: chroma.Text},
		},
		"fenced": {
			{Pattern: "^ *```.*", Type: chroma.LiteralString, Mutator: chroma.Pop(1)},
			{Pattern: ".+|\n", Type: chroma.Text},
		},
	}
})
