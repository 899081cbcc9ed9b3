// Package agents draws who is working, the page that connects an agent, and the digest of their work.
package agents
