package cards

import (
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// collisionsText has a line for each of a card's collisions, and one on what to do. It is "" if there are none.
func collisionsText(task wire.Task) string {
	var lines []string
	for _, collision := range task.Collisions {
		line := board.CollisionName(collision) + " in " + board.CollisionFiles(collision)
		if collision.FromBelow {
			line += ", through work further down a stack"
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, board.CollisionAdvice(task)), "\n")
}
