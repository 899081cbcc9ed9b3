package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const collisionsNamed = 3

// CollisionName names what a task collides with: another task, or the base branch.
func CollisionName(collision wire.Collision) string {
	if collision.Base == "HEAD" { // that of a clone with no remote
		return "the base branch"
	}
	return cmp.Or(collision.Base, Ref(collision.Number))
}

// CollisionFiles lists the files of a collision.
func CollisionFiles(collision wire.Collision) string {
	files := strings.Join(collision.Files, ", ")
	if collision.MoreFiles > 0 {
		files += fmt.Sprintf(" and %d more", collision.MoreFiles)
	}
	return files
}

// SplitCollisions parts the collisions of a task's own change from those that come from further down a stack.
func SplitCollisions(task wire.Task) (own, fromBelow []wire.Collision) {
	for _, collision := range task.Collisions {
		if collision.FromBelow {
			fromBelow = append(fromBelow, collision)
		} else {
			own = append(own, collision)
		}
	}
	return own, fromBelow
}

// CollidesWithWords names what a task's own change collides with, or is "".
func CollidesWithWords(task wire.Task) string {
	own, _ := SplitCollisions(task)
	names := make([]string, len(own))
	for i, collision := range own {
		names[i] = CollisionName(collision)
	}
	return say.List(names, collisionsNamed)
}

// CollisionAdvice says what a reviewer can do about a task's collisions, or is "" if it has none.
func CollisionAdvice(task wire.Task) string {
	own, fromBelow := SplitCollisions(task)
	switch {
	case slices.ContainsFunc(own, func(collision wire.Collision) bool { return collision.Base != "" }):
		return "It cannot be merged as it is. Request changes, and its agent gets the newest base and resolves the conflict."
	case len(own) > 0:
		return "Only one can be merged as it is. Land that first, and then request changes on the other. " +
			"In a plan that stacks you need not wait: make one depend on the other, and request changes on it."
	case len(fromBelow) > 0:
		return "Settle that on the card whose own change conflicts."
	}
	return ""
}
