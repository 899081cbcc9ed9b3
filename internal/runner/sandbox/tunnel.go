package sandbox

import (
	"io"
	"net"
	"net/http"
	"sync"
)

// accept agrees to a CONNECT, and returns the client's end of the tunnel.
func accept(w http.ResponseWriter) (_ net.Conn, ok bool) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, false
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n") // a failure shows at the next read
	early := io.LimitReader(buffered, int64(buffered.Reader.Buffered()))
	return tunnelEnd{conn, io.MultiReader(early, conn)}, true
}

// tunnelEnd also reads what a client sent before it had its answer.
type tunnelEnd struct {
	net.Conn
	reader io.Reader
}

func (t tunnelEnd) Read(data []byte) (int, error) { return t.reader.Read(data) }

// oneConnection is a listener that gives one connection, and is closed once the server is done with that.
type oneConnection struct {
	next    net.Conn
	done    chan struct{}
	closing sync.Once
}

func (o *oneConnection) Accept() (conn net.Conn, _ error) {
	if conn, o.next = o.next, nil; conn != nil {
		return conn, nil
	}
	<-o.done
	return nil, net.ErrClosed
}

func (o *oneConnection) Close() error {
	o.closing.Do(func() { close(o.done) })
	return nil
}

func (*oneConnection) Addr() net.Addr { return &net.TCPAddr{} }

func (o *oneConnection) watch(_ net.Conn, state http.ConnState) {
	if state == http.StateClosed || state == http.StateHijacked {
		_ = o.Close()
	}
}
