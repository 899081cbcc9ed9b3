// Package tokens draws the list of tokens, and an example of using one.
package tokens
