package say

import "fmt"

// Commit shortens a commit's id for people to read.
func Commit(id string) string { return fmt.Sprintf("%.12s", id) }
