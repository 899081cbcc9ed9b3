package sandbox

import (
	"net"
	"os"

	"golang.org/x/sys/unix"

	"github.com/planboard-dev/planboard/internal/runner/sandbox/entry"
)

// line is the runner's end of the Unix socket to a sandbox's entry.
type line struct{ *net.UnixConn }

// newLine also returns the entry's end.
func newLine() (line, *os.File, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return line{}, nil, err
	}
	ours, theirs := os.NewFile(uintptr(ends[0]), "line"), os.NewFile(uintptr(ends[1]), "line")
	defer ours.Close()
	conn, err := net.FileConn(ours)
	if err != nil {
		_ = theirs.Close()
		return line{}, nil, err
	}
	return line{conn.(*net.UnixConn)}, theirs, nil
}

// receive returns a nil socket if the message has none.
func (l line) receive() (text string, socket *os.File, err error) {
	data, control := make([]byte, entry.MaxMessageBytes), make([]byte, unix.CmsgLen(4))
	size, controlSize, _, _, err := l.ReadMsgUnix(data, control)
	if err != nil {
		return "", nil, err
	}
	if messages, _ := unix.ParseSocketControlMessage(control[:controlSize]); len(messages) == 1 {
		if sockets, _ := unix.ParseUnixRights(&messages[0]); len(sockets) == 1 {
			socket = os.NewFile(uintptr(sockets[0]), "socket")
		}
	}
	return string(data[:size]), socket, nil
}
