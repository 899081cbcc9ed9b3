// Package twelve is a feature of twelve cards, five deep with a diamond, for the tests and the benchmark of stacks.
package twelve

import (
	"strconv"

	"github.com/planboard-dev/planboard/wire"
)

// Depth is how many cards the longest chain has. No level has more than three.
const Depth = 5

// Deps has the numbers of each card's dependencies, by its number.
var Deps = map[int][]int{
	1: {}, 2: {},
	3: {1}, 4: {1}, 5: {2},
	6: {3, 4}, 7: {5},
	8: {6}, 9: {6}, 10: {7},
	11: {8, 9}, 12: {9, 10},
}

// Batch makes the cards, in a plan that has none.
func Batch() (batch wire.Batch) {
	for number := 1; number <= len(Deps); number++ {
		key, deps := strconv.Itoa(number), []string{}
		for _, dep := range Deps[number] {
			deps = append(deps, strconv.Itoa(dep))
		}
		fields := wire.TaskFields{Title: wire.Set("Card " + key), Status: wire.Set("todo"), Deps: wire.Set(deps)}
		batch.Tasks = append(batch.Tasks, wire.BatchTask{Key: key, TaskFields: fields})
	}
	return batch
}

// Worker is shell that does a card, and adds its number to $HOME/calls. A first attempt makes a file that ends in a draft line,
// and a second takes that line out. Cards of the longest chain also change the first line of the file below them, which a plain
// merge could not bring through a squash.
const Worker = `n=$(sed -n '1s/^# Task #\([0-9]*\):.*/\1/p'); echo $n >> "$HOME/calls"
	if [ -e card-$n.txt ]; then grep -v draft card-$n.txt > new; mv new card-$n.txt; exit; fi
	{ echo top; seq 8; echo draft; } > card-$n.txt
	case $n in 3) below=1;; 6) below=3;; 8) below=6;; 11) below=8;; *) exit;; esac
	sed "1s/.*/used by $n/" card-$below.txt > new; mv new card-$below.txt`
