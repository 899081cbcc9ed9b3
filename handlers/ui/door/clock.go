package door

import (
	"strconv"
	"time"
)

// offsetCookie holds the minutes that the reader's clock is ahead of UTC. A script sets it.
const offsetCookie = "planboard_utc_offset"

// ReaderNow is a time whose date is the reader's.
func (r *Request) ReaderNow() time.Time {
	var minutes int
	if cookie, err := r.Cookie(offsetCookie); err == nil {
		minutes, _ = strconv.Atoi(cookie.Value)
	}
	return time.Now().UTC().Add(time.Duration(min(max(minutes, -24*60), 24*60)) * time.Minute)
}

func (r *Request) Today() string { return r.ReaderNow().Format(time.DateOnly) }
