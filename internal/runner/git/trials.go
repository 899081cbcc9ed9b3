package git

import "slices"

// Pair is two commits to merge.
type Pair [2]string

// TrialMerges returns the files in which each pair conflicts. It leaves out a pair that git cannot merge at all. From git
// 2.39 on, it takes one process for them all.
func (g Git) TrialMerges(pairs []Pair) map[Pair][]string {
	if len(pairs) == 0 {
		return nil
	}
	lines := make([]string, len(pairs))
	for i, pair := range pairs {
		lines[i] = pair[0] + " " + pair[1]
	}
	// Each merge prints 1 if it is clean or else 0, its tree, the files that conflict, and an empty record.
	records, _ := g.Reading(Lines(lines)).Records("merge-tree", "--stdin", "-z", "--name-only", "--no-messages")
	found := map[Pair][]string{}
	for _, pair := range pairs {
		if end := slices.Index(records, ""); end >= 2 {
			found[pair] = conflictsOf(records[:end])
			records = records[end+1:]
		} else if _, conflicts, err := g.TrialMerge(pair[0], pair[1]); err == nil {
			found[pair] = conflicts
		}
	}
	return found
}

func conflictsOf(merge []string) []string {
	status, files := merge[0], merge[2:]
	if status == "0" && len(files) == 0 {
		return []string{itsFolders}
	}
	return slices.Compact(files)
}
