package client

import (
	"context"
	"io"
	"iter"
	"net/http"
	"net/url"

	"github.com/planboard-dev/planboard/wire"
)

// Costs totals what a plan's runs have cost. It reads every page.
func (c *Client) Costs(ctx context.Context, planID string, how wire.CostQuery) (wire.Costs, error) {
	q, groups := costQuery(how), []wire.CostGroup{}
	q.Set("limit", "1000")
	for {
		page, err := call[wire.Costs](ctx, c, get(path("/plans/%s/costs", planID), q))
		groups = append(groups, page.Items...)
		if err != nil || page.Next == "" {
			page.Items = groups
			return page, err
		}
		q.Set("cursor", page.Next)
	}
}

// ExportCosts writes those totals as CSV.
func (c *Client) ExportCosts(ctx context.Context, planID string, how wire.CostQuery, to io.Writer) error {
	return c.download(ctx, get(path("/plans/%s/costs.csv", planID), costQuery(how)), to)
}

func costQuery(how wire.CostQuery) url.Values {
	return query(map[string]string{"by": string(how.By), "since": how.Since})
}

// TaskCost totals what a task's runs have cost.
func (c *Client) TaskCost(ctx context.Context, taskID string) (wire.Cost, error) {
	return call[wire.Cost](ctx, c, get(path("/tasks/%s/cost", taskID), nil))
}

// Prices lists the prices by which the server estimates runs that report only tokens.
func (c *Client) Prices(ctx context.Context) iter.Seq2[wire.Price, error] {
	return pages[wire.Price](ctx, c, "/prices", nil)
}

// SetPrice sets a model's price, for earlier runs too.
func (c *Client) SetPrice(ctx context.Context, model string, fields wire.PriceFields) (wire.Price, error) {
	return call[wire.Price](ctx, c, write(http.MethodPut, path("/prices/%s", model), fields))
}

// RemovePrice forgets a model's price, and the estimates that were made by it.
func (c *Client) RemovePrice(ctx context.Context, model string) error {
	_, err := c.send(ctx, write(http.MethodDelete, path("/prices/%s", model), nil))
	return err
}
