// Package docs_test checks that the docs hold together. e2e/process runs the commands of the guides.
package docs_test

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const index = "docs/README.md"

var (
	repository = os.DirFS("../..")

	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func pagesIn(t *testing.T, patterns ...string) (pages []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := fs.Glob(repository, pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("no page matches %s (%v)", pattern, err)
		}
		pages = append(pages, found...)
	}
	return pages
}

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, page)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(text), "")
}

// target is where a relative link leads. Its file is a path from the top of the repository.
type target struct{ file, anchor string }

func linksOf(t *testing.T, page string) (targets []target) {
	t.Helper()
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, page), ""), -1) {
		address, err := url.Parse(match[1])
		switch {
		case err != nil:
			t.Errorf("%s: %v", page, err)
		case address.IsAbs():
		case address.Path == "":
			targets = append(targets, target{page, address.Fragment})
		default:
			targets = append(targets, target{path.Join(path.Dir(page), address.Path), address.Fragment})
		}
	}
	return targets
}

// anchorsOf returns the anchors that GitHub gives a page's headings.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	t.Helper()
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestEveryRelativeLinkResolves(t *testing.T) {
	for _, page := range pagesIn(t, "*.md", "docs/*.md", "docs/*/*.md") {
		for _, to := range linksOf(t, page) {
			if _, err := fs.Stat(repository, to.file); err != nil {
				t.Errorf("%s links to %s, which is not there", page, to.file)
			} else if to.anchor != "" && !slices.Contains(anchorsOf(t, to.file), to.anchor) {
				t.Errorf("%s links to #%s in %s, which has no such heading", page, to.anchor, to.file)
			}
		}
	}
}

func TestEveryPageIsInTheIndex(t *testing.T) {
	listed := linksOf(t, index)
	for _, page := range pagesIn(t, "docs/*.md", "docs/*/*.md") {
		if page != index && !slices.Contains(listed, target{file: page}) {
			t.Errorf("%s does not list %s", index, page)
		}
	}
}
