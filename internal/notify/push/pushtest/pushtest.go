// Package pushtest stands in for a push service and the phone behind it. It checks who sends, by RFC 8292, and decrypts
// what they send, by RFC 8291, with none of the sender's code.
package pushtest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/notify/push"
	"github.com/planboard-dev/planboard/wire"
)

var encoding = base64.RawURLEncoding

// Phone is one subscription.
type Phone struct {
	wire.NewDevice
	// Notices gets what the phone would show.
	Notices chan push.Notice
	// Status, if it is not 0, is the answer to every push.
	Status atomic.Int32

	key               *ecdh.PrivateKey
	auth              []byte
	origin, serverKey string
}

// New subscribes to the server with a public key.
func New(t *testing.T, serverKey string) *Phone {
	key, _ := ecdh.P256().GenerateKey(rand.Reader) // the system's randomness does not fail
	p := &Phone{Notices: make(chan push.Notice, 100), key: key, auth: []byte(rand.Text()[:16]), serverKey: serverKey}
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := p.Status.Load(); status != 0 {
			w.WriteHeader(int(status))
			return
		}
		if err := p.receive(r); err != nil {
			t.Errorf("the push service refuses a push: %v", err)
		}
		w.WriteHeader(http.StatusCreated)
	}))
	t.Cleanup(service.Close)
	p.origin, p.Endpoint = service.URL, service.URL+"/push/1"
	p.Keys = wire.PushKeys{P256DH: encoding.EncodeToString(key.PublicKey().Bytes()), Auth: encoding.EncodeToString(p.auth)}
	return p
}

func (p *Phone) receive(r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if err != nil || len(body) > 4096 || r.Header.Get("TTL") == "" || r.Header.Get("Content-Encoding") != "aes128gcm" {
		return errors.Join(err, fmt.Errorf("it has %d bytes, and the headers %v", len(body), r.Header))
	}
	if err := p.checkSender(r.Header.Get("Authorization")); err != nil {
		return err
	}
	text, err := p.decrypt(body)
	if err != nil {
		return err
	}
	var notice push.Notice
	err = json.Unmarshal(text, &notice)
	p.Notices <- notice
	return err
}

var vapid = regexp.MustCompile(`^vapid t=([\w-]+\.([\w-]+))\.([\w-]{86}), k=([\w-]+)$`)

func (p *Phone) checkSender(header string) error {
	parts := vapid.FindStringSubmatch(header)
	if parts == nil || parts[4] != p.serverKey {
		return fmt.Errorf("%q is not from the server that it subscribed to", header)
	}
	decode := func(text string) []byte {
		data, _ := encoding.DecodeString(text) // what does not decode fails below
		return data
	}
	key, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), decode(parts[4]))
	sum, signature := sha256.Sum256([]byte(parts[1])), decode(parts[3])
	if err != nil || !ecdsa.Verify(key, sum[:], new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:])) {
		return errors.New("its signature is wrong")
	}
	var claims struct {
		Aud, Sub string
		Exp      int64
	}
	err = json.Unmarshal(decode(parts[2]), &claims)
	if left := time.Until(time.Unix(claims.Exp, 0)); err != nil || claims.Aud != p.origin || claims.Sub == "" || left <= 0 || left > 24*time.Hour {
		return fmt.Errorf("its claims are %+v", claims)
	}
	return nil
}

// decrypt reads a salt of 16 bytes, a record's size in 4, a key's length in 1, that key of 65, and one record.
func (p *Phone) decrypt(body []byte) ([]byte, error) {
	if len(body) < 86 {
		return nil, errors.New("it is too short")
	}
	salt, senderKey, record := body[:16], body[21:86], body[86:]
	sender, err := ecdh.P256().NewPublicKey(senderKey)
	if err != nil {
		return nil, err
	}
	shared, err := p.key.ECDH(sender)
	if err != nil {
		return nil, err
	}
	derive := func(secret, salt []byte, info string, length int) []byte {
		key, _ := hkdf.Key(sha256.New, secret, salt, info, length) // it fails only for a length that is too great
		return key
	}
	secret := derive(shared, p.auth, "WebPush: info\x00"+string(p.key.PublicKey().Bytes())+string(senderKey), 32)
	block, _ := aes.NewCipher(derive(secret, salt, "Content-Encoding: aes128gcm\x00", 16)) // 16 bytes are a key
	box, _ := cipher.NewGCM(block)                                                         // and AES suits GCM
	padded, err := box.Open(nil, derive(secret, salt, "Content-Encoding: nonce\x00", 12), record, nil)
	return bytes.TrimSuffix(bytes.TrimRight(padded, "\x00"), []byte{2}), err
}
