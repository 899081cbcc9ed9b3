// Package card draws a card as a board shows it, and has the words for what holds a card up.
package card
