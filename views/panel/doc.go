// Package panel draws an open card: its form, relations, attempts and history.
package panel
