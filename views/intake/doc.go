// Package intake draws an intake's public form. It says nothing of the plan, and has no script.
package intake
