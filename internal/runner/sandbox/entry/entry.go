// Package entry is the first program in a sandbox. It listens on the sandbox's loopback, hands the listeners to the
// runner, and starts the command.
//
// Importing it is enough: it takes over the process in its init. It imports little, not even net or os/exec, so that it runs
// before the rest of planboard is initialised. That would take longer than making the sandbox does.
package entry

// Word is the first argument that makes this program the entry. Then come the addresses to listen on, with commas
// between, and the command, with its program's whole path.
const Word = "--enter-sandbox"

// Line is the descriptor of its socket to the runner. Each message on it is some text, and at most one socket:
//
//   - The entry sends each address with its listener, and then Started, or why the command has not.
//   - The runner may then send an address. The entry sends it back, with a connection if it could make one.
const Line = 4

// Started is the message that the command runs.
const Started = "started"

// MaxMessageBytes bounds the text of a message.
const MaxMessageBytes = 1 << 10
