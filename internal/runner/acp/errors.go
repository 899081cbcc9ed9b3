package acp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// The text of each error here reads as what the agent did.

// ErrGone means that the agent's output has ended.
var ErrGone = errors.New("closed its output")

// Nonsense is output that breaks the protocol so badly that the connection was ended.
type Nonsense string

func (n Nonsense) Error() string { return string(n) }

// SignIn is an agent's demand that someone sign in.
type SignIn struct {
	Said string
	Ways []string
}

func (s *SignIn) Error() string {
	text := "wants a sign-in: " + s.Said
	if len(s.Ways) > 0 {
		text += " (it offers: " + strings.Join(s.Ways, "; ") + ")"
	}
	return text
}

// Error is an agent's own error.
type Error struct {
	// Code is JSON-RPC's. Some agents give their provider's HTTP status.
	Code int
	// Kind is the agent's own name for it, if it gives one.
	Kind string
	Said string
}

func (e *Error) Error() string { return "stopped with an error: " + e.Said }

var authRequired = sdk.NewAuthRequired(nil).Code

func (a *Agent) explain(err error) error {
	select {
	case <-a.conn.Done():
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.broken != nil {
			return a.broken
		}
	default:
	}
	problem, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err
	}
	if a.lostBy(problem) {
		return ErrGone
	}
	said := problem.Message
	var data struct{ ErrorKind, Details, Message string }
	_ = json.Unmarshal(problem.Data, &data) // any other shape is shown whole
	if detail := cmp.Or(data.Details, data.Message, string(problem.Data)); detail != "" && detail != "null" {
		said = fmt.Sprintf("%s: %s", said, detail)
	}
	if problem.Code != authRequired {
		return &Error{Code: problem.Code, Kind: data.ErrorKind, Said: said}
	}
	signIn := &SignIn{Said: strings.TrimSuffix(problem.Message, ".")}
	for _, method := range a.offers.AuthMethods {
		if method.Agent != nil {
			signIn.Ways = append(signIn.Ways, method.Agent.Name)
		}
	}
	return signIn
}

// lostBy tells the SDK's own error for a connection that has ended from one that the agent sent.
func (a *Agent) lostBy(problem *sdk.RequestError) bool {
	select {
	case <-a.conn.Done():
		return problem.Code == sdk.NewInternalError(nil).Code && strings.Contains(string(problem.Data), "peer disconnected")
	default:
		return false
	}
}
