package wire

import "time"

// Devices are where a person gets web push.
type Devices struct {
	Items     []Device `json:"items"`
	PublicKey string   `json:"public_key" doc:"The applicationServerKey to subscribe with, in base64url."`
}

// Device is one browser or installed app. It lasts as long as the session or token that added it.
type Device struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Current   bool      `json:"current" doc:"The caller's own session or token added it."`
	Trouble   string    `json:"trouble" doc:"Why the last push to it failed, if it did."`
	CreatedAt time.Time `json:"created_at" db:"created_at"`
}

// NewDevice is a browser's push subscription. One with the same endpoint is replaced.
type NewDevice struct {
	Endpoint string   `json:"endpoint"`
	Keys     PushKeys `json:"keys"`
	Name     string   `json:"name,omitempty"`
}

// PushKeys are a subscription's keys, in base64url.
type PushKeys struct {
	P256DH string `json:"p256dh"`
	Auth   string `json:"auth"`
}
