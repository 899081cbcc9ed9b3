// Package settings draws the pages on which a plan is managed.
package settings
