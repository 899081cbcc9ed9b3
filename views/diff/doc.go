// Package diff draws the changes to a text, such as a document or a description.
package diff
