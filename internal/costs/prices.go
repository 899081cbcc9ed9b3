package costs

import (
	"cmp"
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/queries/pager"
	"github.com/planboard-dev/planboard/wire"
)

const (
	// MaxPrices is how many models may have one.
	MaxPrices   = 1000
	maxPriceUSD = 1_000_000
	priceFields = `model, input_usd, output_usd, cached_usd, updated_by, updated_at`
)

type priceRow struct {
	Model     string    `db:"model"`
	InputUSD  float64   `db:"input_usd"`
	OutputUSD float64   `db:"output_usd"`
	CachedUSD *float64  `db:"cached_usd"`
	UpdatedBy string    `db:"updated_by"`
	UpdatedAt time.Time `db:"updated_at"`
}

func (r priceRow) price() wire.Price {
	r.UpdatedAt = r.UpdatedAt.UTC()
	return wire.Price(r)
}

// Prices returns a page of the prices, by model. Anyone who sees an estimate may see what it rests on.
func (s *Service) Prices(ctx context.Context, by auth.Actor, paging wire.Paging) (list wire.List[wire.Price], err error) {
	var after pager.NamePosition
	limit, err := pager.Read(paging, &after)
	if err := cmp.Or(by.Has(wire.RoleViewer), err); err != nil {
		return list, err
	}
	var rows []priceRow
	err = s.db.Select(ctx, &rows, `SELECT `+priceFields+` FROM prices WHERE model > $1 ORDER BY model LIMIT $2`, after.Name(), limit+1)
	position := func(r priceRow) pager.NamePosition { return pager.NamePosition(r.Model) }
	return pager.PageOf(rows, limit, priceRow.price, position), fault.While("reading the prices", err)
}

// SetPrice stores a model's price, and estimates by it every run of that model which has reported no cost.
func (s *Service) SetPrice(ctx context.Context, by auth.Actor, model string, in wire.PriceFields) (wire.Price, error) {
	if err := cmp.Or(by.CanEverywhere(wire.RoleAdmin), board.CheckModelName(model), checkPrice(in)); err != nil {
		return wire.Price{}, err
	}
	var cached *float64
	if in.CachedUSD.Given && !in.CachedUSD.Null {
		cached = &in.CachedUSD.Value
	}
	var stored priceRow
	var fits bool
	err := s.db.Write(ctx, func(q db.Querier) (err error) {
		fits, err = q.Find(ctx, &stored, `
			INSERT INTO prices (`+priceFields+`)
			SELECT $1, $2::numeric, $3::numeric, $4::numeric, $5, now() WHERE (SELECT count(*) FROM prices WHERE model <> $1) < $6
			ON CONFLICT (model) DO UPDATE SET input_usd = $2, output_usd = $3, cached_usd = $4, updated_by = $5, updated_at = now()
			RETURNING `+priceFields, model, in.InputUSD.Value, in.OutputUSD.Value, cached, by.Name, MaxPrices)
		return err
	})
	if err != nil {
		return wire.Price{}, fault.While("storing the price", err)
	}
	if !fits {
		return wire.Price{}, fault.Conflict("too_many", "the server has %d prices; remove one first", MaxPrices)
	}
	return stored.price(), s.reprice(ctx, `r.model = $1`, model)
}

func checkPrice(in wire.PriceFields) error {
	required := func(field string, usd wire.Optional[float64]) error {
		if !usd.Given || usd.Null {
			return fault.Invalid(field, "required", "is required; give the US dollars that a million tokens cost, or 0 if they are free")
		}
		return checkAmount(field, usd.Value)
	}
	return cmp.Or(required("input_usd", in.InputUSD), required("output_usd", in.OutputUSD), checkAmount("cached_usd", in.CachedUSD.Value))
}

func checkAmount(field string, usd float64) error {
	_, err := input.Within[float64](field, 0, maxPriceUSD)(usd)
	return err
}

// RemovePrice forgets a model's price, if it has one. The runs that were estimated by it have an unknown cost again.
func (s *Service) RemovePrice(ctx context.Context, by auth.Actor, model string) error {
	if err := cmp.Or(by.CanEverywhere(wire.RoleAdmin), board.CheckModelName(model)); err != nil {
		return err
	}
	if err := s.db.Exec(ctx, `DELETE FROM prices WHERE model = $1`, model); err != nil {
		return fault.While("removing the price", err)
	}
	return s.reprice(ctx, `r.model = $1`, model)
}

// UnpricedModels lists the models whose runs a price would estimate, those with the most runs first.
func (s *Service) UnpricedModels(ctx context.Context, by auth.Actor) (models []string, err error) {
	const most = 20
	if err := by.CanEverywhere(wire.RoleAdmin); err != nil {
		return nil, err
	}
	err = s.db.Select(ctx, &models, `
		SELECT model FROM runs r
		WHERE model <> '' AND cost_usd IS NULL AND input_tokens + output_tokens > 0 AND `+auth.InScope("plan_id", "$1")+`
		GROUP BY model ORDER BY count(*) DESC, model LIMIT $2`, by.Scope(), most)
	return models, fault.While("looking for models that have no price", err)
}
