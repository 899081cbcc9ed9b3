package patch

import (
	"archive/zip"
	"bytes"
	"path"
	"regexp"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

const (
	// A file that changes more than this starts closed.
	largeLines = 2000
	largeBytes = 200 << 10
	// A generator's header is looked for so far into a file.
	headerLines = 20
	headerBytes = 2 << 10

	whyLarge = "a very large change"
)

var (
	lockFiles = []string{
		"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "deno.lock", "go.sum",
		"go.work.sum", "Gopkg.lock", "Cargo.lock", "Gemfile.lock", "poetry.lock", "Pipfile.lock", "pdm.lock", "uv.lock", "pixi.lock",
		"composer.lock", "mix.lock", "pubspec.lock", "Podfile.lock", "Package.resolved", "packages.lock.json", "gradle.lockfile",
		"flake.lock", ".terraform.lock.hcl", "MODULE.bazel.lock",
	}
	generatedName   = regexp.MustCompile(`(\.min\.(js|css)|\.(js|css)\.map|\.pb\.(go|cc|h|gw\.go)|_pb2(_grpc)?\.pyi?|_templ\.go|\.(g|freezed)\.dart|\.[Dd]esigner\.cs|[._]generated\.\w+)$|^zz_generated`)
	generatorHeader = regexp.MustCompile(`^\W*Code generated .*DO NOT EDIT`)
)

// collapse closes a file that few would read. A file that was there before must have been of that kind before, or a
// worker could hide its change by giving the file a header or another name.
func (f *File) collapse(contents Contents) {
	wasGenerated, saidOfOld := contents.attribute(f.oldName())
	isGenerated, saidOfNew := contents.attribute(f.Path)
	generated, said := wasGenerated && isGenerated, saidOfOld || saidOfNew
	switch {
	case f.isAlwaysNamed(func(name string) bool { return slices.Contains(lockFiles, name) }) && (generated || !said):
		f.WhyCollapsed = "a lock file"
	case generated:
		f.WhyCollapsed = "marked as generated in .gitattributes"
	case !said && (f.isAlwaysNamed(generatedName.MatchString) || f.isAlwaysMarked()):
		f.WhyCollapsed = "a generated file"
	case f.isLarge():
		f.WhyCollapsed = whyLarge
	}
	f.Collapsed = f.WhyCollapsed != ""
}

func (f *File) isLarge() bool {
	return f.Omitted != "" || f.Added+f.Removed > largeLines || f.hunkBytes() > largeBytes
}

func (f *File) isAlwaysNamed(fits func(name string) bool) bool {
	return fits(path.Base(f.Path)) && fits(path.Base(f.oldName()))
}

func (f *File) isAlwaysMarked() bool {
	if f.Binary {
		return false
	}
	marked := func(side wire.Side, inHunks bool, entry *zip.File) bool {
		return !f.has(side) || inHunks || startsWithHeader(entry)
	}
	return marked(wire.SideOld, f.oldMarked, f.old) && marked(wire.SideNew, f.newMarked, f.new)
}

func startsWithHeader(entry *zip.File) bool {
	if entry == nil {
		return false
	}
	start, _ := unpack(entry, headerBytes) // what cannot be read has no header
	lines := bytes.SplitAfterN(start, []byte("\n"), headerLines+1)
	return slices.ContainsFunc(lines[:min(len(lines), headerLines)], generatorHeader.Match)
}

// noteMark looks for a generator's header in a line of the file's hunks.
func (f *File) noteMark(line wire.DiffLine) {
	if max(line.Old, line.New) <= headerLines && generatorHeader.MatchString(line.Text) {
		f.oldMarked = f.oldMarked || line.Old > 0
		f.newMarked = f.newMarked || line.New > 0
	}
}
