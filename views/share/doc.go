// Package share draws what a share shows to someone who is not signed in.
package share
