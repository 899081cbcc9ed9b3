package forgetest

import (
	"maps"
	"slices"
	"sync"
)

// An Exchange is a request to a stand-in, and its answer.
type Exchange struct {
	Route   string `json:"route"` // the stand-in's pattern
	Method  string `json:"method"`
	URI     string `json:"uri"`
	Request string `json:"request"`
	Status  int    `json:"status"`
	Answer  string `json:"answer"` // "" unless it was JSON
}

// Exchanges returns all that this binary's stand-ins of one kind have been asked and have answered, once each, to be
// checked against the forge's own description. It also returns the routes that have not yet given a good answer.
func Exchanges(kind string) (all []Exchange, untried []string) {
	recording.Lock()
	defer recording.Unlock()
	routes := maps.Clone(recording.routes[kind])
	for exchange := range recording.exchanges[kind] {
		all = append(all, exchange)
		if exchange.Status < 400 || exchange.Request == "{}\n" { // a probe is meant to be refused
			delete(routes, exchange.Route)
		}
	}
	return all, slices.Sorted(maps.Keys(routes))
}

type recorder struct {
	sync.Mutex
	routes    map[string]map[string]bool // by kind
	exchanges map[string]map[Exchange]bool
}

var recording = recorder{routes: map[string]map[string]bool{}, exchanges: map[string]map[Exchange]bool{}}

func (r *recorder) expect(kind, route string) {
	r.Lock()
	defer r.Unlock()
	if r.routes[kind] == nil {
		r.routes[kind], r.exchanges[kind] = map[string]bool{}, map[Exchange]bool{}
	}
	r.routes[kind][route] = true
}

func (r *recorder) add(kind string, exchange Exchange) {
	r.Lock()
	defer r.Unlock()
	r.exchanges[kind][exchange] = true
}
