// Package people draws the server's accounts, the audit log and the reader's profile.
package people
