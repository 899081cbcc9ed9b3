// This program reads a list of exchanges with the stand-in, and prints each way in which one departs from GitLab's own
// Go client: its routes, methods, options and types. It is a module of its own, so that no build of planboard needs that.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

type exchange struct {
	Route, Method, URI, Request, Answer string
	Status                              int
}

// An operation is what one of the client's methods takes and returns.
type operation struct{ options, answer reflect.Type }

// lastRequest is a transport that sends nothing.
type lastRequest struct{ *http.Request }

func (l *lastRequest) RoundTrip(r *http.Request) (*http.Response, error) {
	l.Request = r
	return nil, errors.ErrUnsupported
}

// operations calls the client's methods, to learn the route of each.
func operations() map[string]operation {
	var last lastRequest
	c, err := gitlab.NewClient("", gitlab.WithBaseURL("http://127.0.0.1"), gitlab.WithHTTPClient(&http.Client{Transport: &last}), gitlab.WithoutRetries())
	if err != nil {
		log.Fatal(err)
	}
	found := map[string]operation{}
	for _, method := range []any{
		c.Users.CurrentUser, c.PersonalAccessTokens.GetSinglePersonalAccessToken, c.Projects.GetProject, c.ProjectMembers.GetInheritedProjectMember,
		c.Branches.GetBranch, c.Commits.GetCommit, c.Commits.GetCommitStatuses, c.Jobs.GetTraceFile, c.Notes.ListMergeRequestNotes,
		c.Issues.ListProjectIssues, c.Issues.GetIssue, c.Issues.UpdateIssue,
		c.MergeRequests.ListProjectMergeRequests, c.MergeRequests.GetMergeRequest, c.MergeRequests.CreateMergeRequest, c.MergeRequests.UpdateMergeRequest,
		c.MergeRequests.AcceptMergeRequest, c.MergeRequests.GetMergeRequestReviewers, c.MergeRequests.CancelMergeWhenPipelineSucceeds,
		c.MergeTrains.GetMergeRequestOnAMergeTrain, c.MergeTrains.AddMergeRequestToMergeTrain,
	} {
		signature := reflect.TypeOf(method)
		op := operation{options: reflect.TypeFor[struct{}](), answer: signature.Out(0)}
		var args []reflect.Value
		for i := range signature.NumIn() - 1 {
			switch in := signature.In(i); in.Kind() {
			case reflect.Pointer:
				op.options, args = in.Elem(), append(args, reflect.New(in.Elem()))
			case reflect.Int64:
				args = append(args, reflect.ValueOf(int64(1)))
			default:
				args = append(args, reflect.ValueOf("name"))
			}
		}
		reflect.ValueOf(method).Call(args)
		found[routeOf(last.Method, last.URL)] = op
	}
	return found
}

func routeOf(method string, address *url.URL) string {
	route, _ := gitlab.MatchRoute(strings.TrimPrefix(address.EscapedPath(), "/api/v4"))
	return method + " " + route.String()
}

// field returns the type of the field with that name in a tag, or nil.
func field(of reflect.Type, tag, name string) reflect.Type {
	for _, f := range reflect.VisibleFields(of) {
		if tagged, _, _ := strings.Cut(f.Tag.Get(tag), ","); tagged == name {
			return f.Type
		}
	}
	return nil
}

func unknownFields(value any, of reflect.Type, at string) (unknown []string) {
	for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice {
		of = of.Elem()
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			unknown = append(unknown, unknownFields(item, of, at+"[]")...)
		}
	case map[string]any:
		for name, inner := range value {
			if known := field(of, "json", name); known != nil {
				unknown = append(unknown, unknownFields(inner, known, at+"."+name)...)
			} else {
				unknown = append(unknown, at+"."+name+" is not described")
			}
		}
	}
	return unknown
}

func checkJSON(text string, of reflect.Type, at string) []string {
	if text == "" {
		return nil
	}
	var value any
	if err := errors.Join(json.Unmarshal([]byte(text), &value), json.Unmarshal([]byte(text), reflect.New(of).Interface())); err != nil {
		return []string{at + ": " + err.Error()}
	}
	return unknownFields(value, of, at)
}

func check(e exchange, known map[string]operation) []string {
	address, err := url.Parse(e.URI)
	if err != nil {
		return []string{err.Error()}
	}
	op, ok := known[routeOf(e.Method, address)]
	if !ok {
		return []string{"there is no such operation"}
	}
	departures := checkJSON(e.Request, op.options, "request")
	for name := range address.Query() {
		if field(op.options, "url", name) == nil {
			departures = append(departures, "the parameter "+name+" is not described")
		}
	}
	if e.Status < 300 {
		departures = append(departures, checkJSON(e.Answer, op.answer, "answer")...)
	}
	return departures
}

func main() {
	var exchanges []exchange
	if err := json.NewDecoder(os.Stdin).Decode(&exchanges); err != nil {
		log.Fatal(err)
	}
	known, printed := operations(), map[string]bool{}
	for _, e := range exchanges {
		for _, departure := range check(e, known) {
			if line := e.Route + ": " + departure; !printed[line] {
				printed[line] = true
				fmt.Println(line)
			}
		}
	}
}
