package push

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	webpush "github.com/SherClockHolmes/webpush-go"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/integrations/webhooks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// A push holds about 4,000 bytes, and a character may take six in JSON.
	maxTitleChars, maxBodyChars = 120, 400
	// keptSeconds is how long a push service holds one for a phone that is off.
	keptSeconds = 12 * 3600
)

// Notice is what a device shows. static/js/serviceworker.js reads it.
type Notice struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	// Path is the page that a tap opens. A notice replaces the last with the same Tag.
	Path string `json:"path"`
	Tag  string `json:"tag"`
}

type device struct {
	ID       string `db:"id"`
	Endpoint string `db:"endpoint"`
	P256DH   string `db:"p256dh"`
	Auth     string `db:"auth"`
}

// outcome is how one push went. trouble is empty if it was taken.
type outcome struct {
	trouble        string
	gone, tryAgain bool
}

// Send pushes a notice to each of a person's devices. It fails only if none took it and one may later, so that no
// second try repeats it.
func (s *Service) Send(ctx context.Context, personID string, n Notice) error {
	var devices []device
	err := s.db.Select(ctx, &devices, `SELECT id, endpoint, p256dh, auth FROM push_devices WHERE person_id = $1 AND `+signedIn, personID)
	if err != nil || len(devices) == 0 {
		return fault.While("reading the devices", err)
	}
	from, err := s.readIdentity(ctx)
	if err != nil {
		return err
	}
	if from.private == "" {
		return errors.New("the key for web push does not open; give every server the same PLANBOARD_SECRET_KEY")
	}
	n.Title, n.Body = say.Cut(n.Title, maxTitleChars), say.Cut(n.Body, maxBodyChars)
	outcomes := make([]outcome, len(devices))
	var group sync.WaitGroup
	for i, d := range devices {
		group.Go(func() { outcomes[i] = s.post(ctx, from, d, n) })
	}
	group.Wait()
	for i, o := range outcomes {
		_ = s.record(ctx, devices[i], o) // to fail now would send it again
	}
	taken := slices.Contains(outcomes, outcome{})
	if i := slices.IndexFunc(outcomes, func(o outcome) bool { return o.tryAgain }); i >= 0 && !taken {
		return errors.New(outcomes[i].trouble)
	}
	return nil
}

func (s *Service) post(ctx context.Context, from identity, to device, n Notice) outcome {
	payload, _ := wire.Encode(n) // texts always encode
	res, err := webpush.SendNotificationWithContext(ctx, payload,
		&webpush.Subscription{Endpoint: to.Endpoint, Keys: webpush.Keys{P256dh: to.P256DH, Auth: to.Auth}},
		&webpush.Options{
			HTTPClient: s.http, Subscriber: s.contact, VAPIDPublicKey: from.public, VAPIDPrivateKey: from.private,
			TTL: keptSeconds, Urgency: webpush.UrgencyHigh,
		})
	if err != nil {
		return outcome{trouble: webhooks.Explain(err), tryAgain: !errors.Is(err, webhooks.ErrAddressRefused)}
	}
	defer res.Body.Close()
	if res.StatusCode/100 == 2 {
		return outcome{}
	}
	return outcome{
		trouble:  fmt.Sprint("its push service answered ", res.StatusCode),
		gone:     res.StatusCode == http.StatusNotFound || res.StatusCode == http.StatusGone,
		tryAgain: res.StatusCode == http.StatusTooManyRequests || res.StatusCode/100 == 5,
	}
}

func (s *Service) record(ctx context.Context, d device, o outcome) error {
	if o.gone {
		return s.db.Exec(ctx, `DELETE FROM push_devices WHERE id = $1`, d.ID)
	}
	return s.db.Exec(ctx, `UPDATE push_devices SET trouble = $2 WHERE id = $1 AND trouble <> $2`, d.ID, o.trouble)
}
