package web

import (
	"crypto/subtle"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/planboard-dev/planboard/handlers/gate"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/fault"
)

// metrics are one server's. None needs the database, so they can be read during an outage, and none names a
// plan or a person. A nil *metrics counts nothing.
type metrics struct {
	tokenHash []byte
	page      http.Handler
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

// newMetrics returns nil if there is no token to read them with.
func newMetrics(a *app.App, token string) *metrics {
	if token == "" {
		return nil
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	gauge := func(name, help string, read func() int) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	counter := func(name, help string, read func() int64) {
		add.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("planboard_followers", "Open sockets and long polls.", a.Feed.Followers)
	gauge("planboard_db_connections_in_use", "Connections of the pool that are busy.", func() int { return a.Pool().InUse })
	counter("planboard_db_connection_waits_total", "Times that the pool had no connection free.", func() int64 { return a.Pool().WaitCount })
	counter("planboard_claim_looks_total", "Times that a plan was read for its waiting claims.", a.Runs.Looks.Load)
	counter("planboard_claim_wakeups_total", "Times that a waiting claim was woken to try.", a.Runs.Wakeups.Load)
	counter("planboard_webhook_deliveries_total", "Messages that a receiver took.", a.Webhooks.Delivered.Load)
	counter("planboard_webhook_failures_total", "Attempts at a message that failed.", a.Webhooks.Failed.Load)
	return &metrics{
		tokenHash: auth.HashSecret(token),
		page:      promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "planboard_http_requests_total", Help: "Requests that were answered.",
		}, []string{"route", "status"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "planboard_http_request_duration_seconds", Help: "Time to answer, with any wait that was asked for.",
		}, []string{"route"}),
	}
}

func (m *metrics) count(route string, status int, took time.Duration) {
	if m != nil {
		m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
		m.durations.WithLabelValues(route).Observe(took.Seconds())
	}
}

func (m *metrics) serve(g *gate.Gate) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token, _ := gate.Bearer(r)
		if m == nil || subtle.ConstantTimeCompare(auth.HashSecret(token), m.tokenHash) != 1 {
			g.Fail(w, r, fault.Unauthenticated("unauthenticated", `start the server with PLANBOARD_METRICS_TOKEN, and send that as "Authorization: Bearer TOKEN"`))
			return
		}
		m.page.ServeHTTP(w, r)
	}
}
