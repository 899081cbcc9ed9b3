package charts

import "context"

// CatchUpAll is one round of the background work.
func (s *Service) CatchUpAll(ctx context.Context) { s.catchUpAll(ctx) }

// Store stores a plan's totals, however few events they lack.
func (s *Service) Store(ctx context.Context, planID string) error {
	_, err := s.step(ctx, planID)
	return err
}
