package entry

import (
	"errors"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// exitNotStarted is a shell's status for a command that it cannot run.
	exitNotStarted = 127
	dialSeconds    = 2
)

func init() {
	if len(os.Args) > 3 && os.Args[1] == Word {
		os.Exit(enter(strings.Split(os.Args[2], ","), os.Args[3:]))
	}
}

// enter returns the command's status, as a shell would.
func enter(addresses, command []string) int {
	var child *os.Process
	err := prepare(addresses)
	if err == nil {
		child, err = os.StartProcess(command[0], command, &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	}
	if err != nil {
		_ = send(err.Error()) // with no word, the runner also knows that nothing started
		return exitNotStarted
	}
	_ = send(Started)
	go dialForRunner()
	state, err := child.Wait()
	if err != nil {
		return exitNotStarted
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

func prepare(addresses []string) error {
	// The command gets these too, and decides for itself when to end.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	// No worker may have the line, or take it by tracing this process.
	unix.CloseOnExec(Line)
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return err
	}
	for _, address := range addresses {
		if err := sendSocket(address, listen); err != nil {
			return errors.New("listen on " + address + " in the sandbox: " + err.Error())
		}
	}
	// No namespace holds back the kernel's keys of the operator's session. A new keyring is one thread's and its
	// children's, and an init keeps to one thread.
	_, _ = unix.KeyctlInt(unix.KEYCTL_JOIN_SESSION_KEYRING, 0, 0, 0, 0) // where the call is forbidden, so is reading a key
	return nil
}

// dialForRunner connects the runner to the servers that the command has started.
func dialForRunner() {
	for message := make([]byte, MaxMessageBytes); ; {
		size, err := unix.Read(Line, message)
		if err != nil || size == 0 {
			return
		}
		if address := string(message[:size]); sendSocket(address, connect) != nil {
			_ = send(address) // the runner gives up by itself
		}
	}
}

func listen(socket int, address unix.Sockaddr) error {
	if err := unix.Bind(socket, address); err != nil {
		return err
	}
	return unix.Listen(socket, unix.SOMAXCONN)
}

func connect(socket int, address unix.Sockaddr) error {
	if err := unix.SetsockoptTimeval(socket, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &unix.Timeval{Sec: dialSeconds}); err != nil {
		return err
	}
	return unix.Connect(socket, address)
}

// sendSocket makes a socket, has ready listen or connect with it, and gives it to the runner.
func sendSocket(text string, ready func(socket int, address unix.Sockaddr) error) error {
	family, address := parse(text)
	socket, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	if err := ready(socket, address); err != nil {
		return err
	}
	return unix.Sendmsg(Line, []byte(text), unix.UnixRights(socket), nil, 0)
}

func send(text string) error { return unix.Sendmsg(Line, []byte(text), nil, nil, 0) }

// parse reads an address of loopback that the runner has written: [::1]:PORT, or A.B.C.D:PORT.
func parse(text string) (family int, _ unix.Sockaddr) {
	colon := strings.LastIndexByte(text, ':')
	port, _ := strconv.Atoi(text[colon+1:])
	if strings.HasPrefix(text, "[") {
		return unix.AF_INET6, &unix.SockaddrInet6{Addr: [16]byte{15: 1}, Port: port}
	}
	address := &unix.SockaddrInet4{Port: port}
	for i, part := range strings.SplitN(text[:max(colon, 0)], ".", len(address.Addr)) {
		number, _ := strconv.ParseUint(part, 10, 8)
		address.Addr[i] = byte(number)
	}
	return unix.AF_INET, address
}
