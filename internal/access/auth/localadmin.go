package auth

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/text/naming"
)

// KeepLocalAdmin makes sure that the file at path holds a working admin token, readable by its owner
// alone, and returns that token's actor. If the token there was revoked, it is replaced.
func (s *Service) KeepLocalAdmin(ctx context.Context, path string) (Actor, error) {
	actor, err := s.adoptLocalAdmin(ctx, path)
	if fault.Is(err, fault.KindUnauthenticated) {
		if err = os.Remove(path); err == nil {
			actor, err = s.adoptLocalAdmin(ctx, path)
		}
	}
	if err != nil {
		return Actor{}, fmt.Errorf("cannot keep the admin token in %s: %w", path, err)
	}
	return actor, nil
}

func (s *Service) adoptLocalAdmin(ctx context.Context, path string) (Actor, error) {
	if err := createSecretFile(path); err != nil {
		return Actor{}, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return Actor{}, err
	}
	secret := strings.TrimSpace(string(content))
	if err := CheckAdminToken(secret); err != nil {
		return Actor{}, fault.Unauthenticated("unauthenticated", "the token %v", err)
	}
	err = s.db.Exec(ctx, `
		INSERT INTO tokens (id, secret_hash, name, role, kind) VALUES ($1, $2, $3, 'admin', 'agent')
		ON CONFLICT (secret_hash) DO NOTHING`, ident.New(), HashSecret(secret), naming.Admin)
	if err != nil {
		return Actor{}, err
	}
	return s.Token(ctx, secret)
}

// createSecretFile writes a new secret at path unless a file is there. It appears whole or not at all,
// since several servers may start on one folder.
func createSecretFile(path string) error {
	if err := os.Chmod(path, 0o600); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".admin-token-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(NewSecret() + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.Rename(draft.Name(), path) // a file system without hard links
}
