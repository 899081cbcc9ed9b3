package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// connection is one client of a load. The load shares the cores with what it measures, so like pgbench it keeps one
// socket and does little else; net/http's client would pass each request between three goroutines.
type connection struct {
	net.Conn
	answers *bufio.Reader
	token   string
}

func (r *rig) connect(url string, lifetime time.Duration) (*connection, error) {
	socket, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		return nil, err
	}
	return &connection{socket, bufio.NewReader(socket), r.token}, socket.SetDeadline(time.Now().Add(lifetime))
}

// send sends a request, such as "POST /path", and reads its answer to the end.
func (c *connection) send(route, body string) error {
	const request = "%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
	if _, err := fmt.Fprintf(c, request, route, c.RemoteAddr(), c.token, len(body), body); err != nil {
		return err
	}
	res, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		return err
	}
	if res.StatusCode/100 != 2 {
		text, _ := io.ReadAll(res.Body)
		err = fmt.Errorf("%s: %d %.500s", route, res.StatusCode, text)
	}
	return errors.Join(err, res.Body.Close()) // which reads the rest
}
