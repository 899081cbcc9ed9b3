// Package outlook draws a plan's outlook, its record, and the calendar that it counts by.
package outlook
