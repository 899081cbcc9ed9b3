// Package secret seals what the server must use again, such as a forge's token, under a key that is not in the database.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
)

// Key says where the key is.
type Key struct {
	// Text is the key itself. If it is empty, the key is in File, which the first Seal makes.
	Text string
	File string
}

// Seal encrypts a secret. It opens only for the same purpose, so that a row cannot be pointed at another's secret.
func (k Key) Seal(secret, purpose string) ([]byte, error) {
	box, err := k.box()
	if errors.Is(err, fs.ErrNotExist) {
		if err = k.makeFile(); err == nil {
			box, err = k.box()
		}
	}
	if err != nil {
		return nil, fault.Conflict("no_secret_key", "the server has no key to encrypt a token with (%v); start it with PLANBOARD_SECRET_KEY", err)
	}
	return box.Seal(nil, nil, []byte(secret), []byte(purpose)), nil
}

// Open decrypts what Seal has made. It reports false if the key is gone, or is another.
func (k Key) Open(sealed []byte, purpose string) (secret string, ok bool) {
	box, err := k.box()
	if err != nil {
		return "", false
	}
	opened, err := box.Open(nil, nil, sealed, []byte(purpose))
	return string(opened), err == nil
}

func (k Key) box() (cipher.AEAD, error) {
	if k.Text == "" {
		stored, err := os.ReadFile(k.File)
		if err != nil {
			return nil, err
		}
		k.Text = string(stored)
	}
	text := strings.TrimSpace(k.Text)
	if text == "" {
		return nil, errors.New(k.File + " is empty")
	}
	sum := sha256.Sum256([]byte(text))
	block, err := aes.NewCipher(sum[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// makeFile links a whole file into place, so that of two servers that share a folder, both get the first one's key.
func (k Key) makeFile() error {
	draft, err := os.CreateTemp(filepath.Dir(k.File), "key-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(rand.Text() + rand.Text() + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), k.File); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
