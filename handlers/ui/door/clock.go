package door

import (
	"strconv"
	"time"
)

// offsetCookie holds the minutes that the reader's clock is ahead of UTC. A script sets it.
const offsetCookie = "planboard_utc_offset"

// LocalNow is the time in the reader's zone.
func (r *Request) LocalNow() time.Time {
	var minutes int
	if cookie, err := r.Cookie(offsetCookie); err == nil {
		minutes, _ = strconv.Atoi(cookie.Value)
	}
	const most = 24*60 - 1
	return time.Now().In(time.FixedZone("", 60*min(max(minutes, -most), most)))
}

// ReaderNow is a time in UTC whose date is the reader's.
func (r *Request) ReaderNow() time.Time {
	now := r.LocalNow()
	_, ahead := now.Zone()
	return now.UTC().Add(time.Duration(ahead) * time.Second)
}

func (r *Request) Today() string { return r.ReaderNow().Format(time.DateOnly) }
