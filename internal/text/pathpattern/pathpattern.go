// Package pathpattern reads the patterns in a card's paths. A pattern that names a folder covers all that is in it, and
// ** stands for any number of folders.
package pathpattern

import (
	"path"
	"slices"
	"strings"
)

const (
	everything = "."
	anyFolders = "**"
	wildcards  = `*?[]\`
)

// Covers reports whether a pattern covers a file.
func Covers(pattern, file string) bool {
	if pattern == everything {
		return true
	}
	names := strings.Split(file, "/")
	// reached[n] means that the pattern so far matches the file's first n names.
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for part := range strings.SplitSeq(pattern, "/") {
		next := make([]bool, len(reached))
		for n := range next {
			if part == anyFolders {
				next[n] = reached[n] || n > 0 && next[n-1]
			} else if n > 0 && reached[n-1] {
				next[n] = matches(part, names[n-1])
			}
		}
		if reached = next; !slices.Contains(reached, true) {
			return false
		}
	}
	return true
}

func matches(part, name string) bool {
	matched, _ := path.Match(part, name)
	return matched || part == name // a folder such as [id] is itself too
}

// Overlap reports whether two patterns are likely to cover a file in common. It takes a name with an extension for a file's,
// unless the other pattern goes through it, so **/*.go and **/*.md do not overlap.
func Overlap(a, b string) bool {
	if Covers(a, b) || Covers(b, a) {
		return true
	}
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	type place struct{ a, b int }
	tried := map[place]bool{}
	var overlapFrom func(i, j int) bool
	overlapFrom = func(i, j int) bool {
		if tried[place{i, j}] {
			return false
		}
		tried[place{i, j}] = true
		switch aEnded, bEnded := i == len(as), j == len(bs); {
		case aEnded || bEnded:
			return aEnded && bEnded || aEnded && namesFolder(a) || bEnded && namesFolder(b)
		case as[i] == anyFolders || bs[j] == anyFolders:
			return overlapFrom(i+1, j) || overlapFrom(i, j+1)
		default:
			return partsOverlap(as[i], bs[j]) && overlapFrom(i+1, j+1)
		}
	}
	return overlapFrom(0, 0)
}

func namesFolder(pattern string) bool { return !strings.Contains(path.Base(pattern)[1:], ".") }

// partsOverlap compares two parts that both have wildcards by what comes before and after those.
func partsOverlap(a, b string) bool {
	if !strings.ContainsAny(a, wildcards) || !strings.ContainsAny(b, wildcards) {
		return matches(a, b) || matches(b, a)
	}
	aStart, aEnd := plainEnds(a)
	bStart, bEnd := plainEnds(b)
	startAlike := strings.HasPrefix(aStart, bStart) || strings.HasPrefix(bStart, aStart)
	endAlike := strings.HasSuffix(aEnd, bEnd) || strings.HasSuffix(bEnd, aEnd)
	return startAlike && endAlike
}

func plainEnds(part string) (start, end string) {
	return part[:strings.IndexAny(part, wildcards)], part[strings.LastIndexAny(part, wildcards)+1:]
}
