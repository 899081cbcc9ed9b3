// Package mailtest runs a real Mailpit on loopback, and reads the mail that it has been sent.
package mailtest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// Mailpit is a mail server that keeps all that it is sent, also while it is stopped.
type Mailpit struct {
	// SMTP is the host and port that take mail.
	SMTP string

	dir, web string
	flags    []string
	process  *exec.Cmd
}

// Mail is one message.
type Mail struct {
	ID, MessageID, Subject, Text, HTML string
	Header                             http.Header
}

// Start returns a running Mailpit, which has its data in dir. Stop it when done.
func Start(dir string, flags ...string) (*Mailpit, error) {
	m := &Mailpit{dir: dir, flags: flags}
	for _, address := range []*string{&m.SMTP, &m.web} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		*address = listener.Addr().String()
		_ = listener.Close() // it was only to find a free port
	}
	return m, m.Resume()
}

// Resume starts it again after Stop, at the same address.
func (m *Mailpit) Resume() error {
	program, err := exec.LookPath("mailpit")
	if err != nil {
		home, _ := os.UserHomeDir()
		program = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "planboard-ci", "mailpit", "bin", "mailpit")
	}
	usual := []string{"--smtp", m.SMTP, "--listen", m.web, "--database", filepath.Join(m.dir, "mailpit.db"), "--disable-version-check", "--smtp-disable-rdns"}
	m.process = exec.Command(program, append(usual, m.flags...)...)
	if err := m.process.Start(); err != nil {
		return fmt.Errorf("this needs Mailpit, which scripts/test installs: %w", err)
	}
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if err = m.ready(); err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			m.Stop()
			return err
		}
	}
}

func (m *Mailpit) ready() error {
	conn, err := net.Dial("tcp", m.SMTP)
	if err != nil {
		return err
	}
	return errors.Join(conn.Close(), m.get("/messages", new(struct{})))
}

// Stop ends it at once. It does nothing if it is stopped already.
func (m *Mailpit) Stop() {
	_ = m.process.Process.Kill()
	_ = m.process.Wait()
}

// Count returns how many messages it has.
func (m *Mailpit) Count() (int, error) {
	var list struct{ Total int }
	err := m.get("/messages?limit=1", &list)
	return list.Total, err
}

// To returns the mail to an address, oldest first.
func (m *Mailpit) To(address string) ([]Mail, error) {
	var found struct{ Messages []Mail }
	if err := m.get("/search?query="+url.QueryEscape("to:"+address), &found); err != nil {
		return nil, err
	}
	slices.Reverse(found.Messages)
	for i := range found.Messages {
		mail := &found.Messages[i]
		if err := errors.Join(m.get("/message/"+mail.ID, mail), m.get("/message/"+mail.ID+"/headers", &mail.Header)); err != nil {
			return nil, err
		}
	}
	return found.Messages, nil
}

func (m *Mailpit) get(path string, answer any) error {
	res, err := http.Get("http://" + m.web + "/api/v1" + path)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return fmt.Errorf("mailpit answered %s with %s", path, res.Status)
	}
	return json.NewDecoder(res.Body).Decode(answer)
}
