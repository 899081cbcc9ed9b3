package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime/debug"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/planboard-dev/planboard/internal/fault"
)

const (
	// MinPasswordChars is the length of the shortest password.
	MinPasswordChars = 8
	maxPasswordBytes = 1024
	// Each hash takes its whole memory cost, so this bounds what a flood of sign-ins can take.
	maxHashesAtOnce = 2
	maxHashWait     = 5 * time.Second
	hashFormat      = "$argon2id$v=19$m=%d,t=%d,p=%d$%s"
)

// passwordHash is an argon2id hash. It is stored with its costs, so that they can be raised.
type passwordHash struct {
	memoryKiB, passes uint32
	threads           uint8
	salt, sum         []byte
}

// freshHash has a new salt, today's costs, and no sum yet.
func freshHash() passwordHash {
	h := passwordHash{memoryKiB: 19 << 10, passes: 2, threads: 1, salt: make([]byte, 16)}
	_, _ = rand.Read(h.salt) // never fails
	return h
}

func (h passwordHash) String() string {
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat, h.memoryKiB, h.passes, h.threads, encode(h.salt)+"$"+encode(h.sum))
}

func parseHash(stored string) (h passwordHash, err error) {
	var tail string
	if _, err := fmt.Sscanf(stored, hashFormat, &h.memoryKiB, &h.passes, &h.threads, &tail); err != nil {
		return h, fmt.Errorf("stored password hash: %w", err)
	}
	salt, sum, _ := strings.Cut(tail, "$")
	if h.salt, err = base64.RawStdEncoding.DecodeString(salt); err != nil {
		return h, err
	}
	h.sum, err = base64.RawStdEncoding.DecodeString(sum)
	return h, err
}

func checkPassword(password string) error {
	if utf8.RuneCountInString(password) < MinPasswordChars {
		return fault.Invalid("password", "too_short", "needs %d characters or more", MinPasswordChars)
	}
	if len(password) > maxPasswordBytes {
		return fault.Invalid("password", "too_long", "has %d bytes; shorten it to %d", len(password), maxPasswordBytes)
	}
	return nil
}

func (s *Service) sum(ctx context.Context, h passwordHash, password string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, maxHashWait)
	defer cancel()
	select {
	case s.hashing <- struct{}{}:
	case <-ctx.Done():
		return nil, fault.TooFast(maxHashWait, "busy", "too many people are signing in at once; try again in a moment")
	}
	defer func() {
		debug.FreeOSMemory() // or an idle server would keep the hash's memory for minutes
		<-s.hashing
	}()
	// Normalised, since keyboards differ in how they encode the same accented letter.
	return argon2.IDKey([]byte(norm.NFC.String(password)), h.salt, h.passes, h.memoryKiB, h.threads, 32), nil
}

func (s *Service) hashPassword(ctx context.Context, password string) (stored string, err error) {
	if err := checkPassword(password); err != nil {
		return "", err
	}
	h := freshHash()
	h.sum, err = s.sum(ctx, h, password)
	return h.String(), err
}

// passwordMatches takes as long when stored is empty, so that timing does not tell who has an account.
func (s *Service) passwordMatches(ctx context.Context, stored, password string) (bool, error) {
	h := freshHash()
	if stored != "" {
		var err error
		if h, err = parseHash(stored); err != nil {
			return false, err
		}
	}
	sum, err := s.sum(ctx, h, password)
	return err == nil && subtle.ConstantTimeCompare(sum, h.sum) == 1, err
}
