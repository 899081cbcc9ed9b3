//go:build !linux

package sandbox

import (
	"errors"
	"net"
	"os"
)

// New refuses on these systems, so none of this is reached.

type line struct{ net.Conn }

func newLine() (line, *os.File, error) { return line{}, nil, errors.ErrUnsupported }

func (line) receive() (string, *os.File, error) { return "", nil, errors.ErrUnsupported }
