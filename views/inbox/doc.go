// Package inbox draws what needs the reader.
package inbox
