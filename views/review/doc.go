// Package review draws the page on which a task's work is read, talked about, and approved or sent back.
package review
