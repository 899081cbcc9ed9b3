package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// MaxPages is how many pages of one list are read. A longer list is an error, since a part of it would mislead.
const MaxPages = 100

// List reads every page of a list. The path's query says how long a page is, in per_page or limit.
func List[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	return read[T](ctx, c, path, "", nil)
}

// ListIn is List for an API that answers with an object, and has the list in one of its fields.
func ListIn[T any](ctx context.Context, c *Client, path, field string) ([]T, error) {
	return read[T](ctx, c, path, field, nil)
}

// ListWhile is List up to the first item that is not wanted.
func ListWhile[T any](ctx context.Context, c *Client, path string, wanted func(T) bool) ([]T, error) {
	return read(ctx, c, path, "", wanted)
}

func read[T any](ctx context.Context, c *Client, path, field string, wanted func(T) bool) ([]T, error) {
	route, query, _ := strings.Cut(path, "?")
	var all []T
	for range MaxPages {
		answer, err := c.get(ctx, route+"?"+query)
		if err != nil {
			return nil, err
		}
		var page []T
		if err := c.decodePage(answer.body, field, &page); err != nil {
			return nil, err
		}
		for _, item := range page {
			if wanted != nil && !wanted(item) {
				return all, nil
			}
			all = append(all, item)
		}
		if query = answer.paging.after(query, len(page), len(all)); query == "" {
			return all, nil
		}
	}
	return nil, c.Errorf(forge.Refused, "%s has more than %d pages at %s, which is more than the board reads", c.name, MaxPages, route)
}

func (c *Client) decodePage(body []byte, field string, page any) error {
	if field != "" {
		var fields map[string]json.RawMessage
		if err := c.Decode(body, &fields); err != nil {
			return err
		}
		body = fields[field]
	}
	return c.Decode(body, page)
}

// paging is what a page's header says of the rest of the list.
type paging struct {
	// next is only the query of the link to the next page. So the token goes to no other host, and a forge that is
	// wrong about its own address still works.
	next  string
	total int // all that Gitea gives for some lists
}

var nextLink = regexp.MustCompile(`<[^>?]*\?([^>#]*)>\s*;\s*rel="next"`)

func pagingOf(header http.Header) paging {
	var p paging
	if link := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ",")); link != nil {
		p.next = link[1]
	}
	p.total, _ = strconv.Atoi(header.Get("X-Total-Count"))
	return p
}

// after returns the query for the page after this one, or "" at the end. A full page is never taken for the last:
// it keeps its ETag when the list grows past it, and so its cached header has no link.
func (p paging) after(query string, onPage, soFar int) string {
	if p.next != "" {
		return p.next
	}
	values, _ := url.ParseQuery(query)
	size, _ := strconv.Atoi(cmp.Or(values.Get("per_page"), values.Get("limit")))
	if onPage == 0 || (onPage != size && soFar >= p.total) {
		return ""
	}
	page, _ := strconv.Atoi(values.Get("page"))
	values.Set("page", strconv.Itoa(max(page, 1)+1))
	return values.Encode()
}

// Map converts a list of a forge's own type.
func Map[From, To any](items []From, convert func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
