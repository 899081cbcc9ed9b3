package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

const (
	boardScheme = "planboard://plans/"
	boardSuffix = "/board"
	jsonType    = "application/json"
)

func (d *door) addResources() {
	d.server.AddResourceTemplate(&sdk.ResourceTemplate{
		Name: "board", URITemplate: boardScheme + "{plan_id}" + boardSuffix, MIMEType: jsonType,
		Description: "A plan's columns and their first tasks, as kanban_board gives them.",
	}, d.readBoard)
}

func (d *door) readBoard(ctx context.Context, req *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	by, uri := exchangeOf(ctx).by, req.Params.URI
	if by.RunEnded {
		return nil, d.protocolError(ctx, board.RunEnded())
	}
	planID := strings.TrimSuffix(strings.TrimPrefix(uri, boardScheme), boardSuffix)
	first, err := d.board(ctx, by, filter{inPlan: inPlan{planID}})
	if fault.Is(err, fault.KindNotFound) {
		return nil, sdk.ResourceNotFoundError(uri)
	}
	if err != nil {
		return nil, d.protocolError(ctx, err)
	}
	encoded, err := wire.Encode(first)
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: uri, MIMEType: jsonType, Text: string(fit(encoded))}}}, err
}

// listBoards lists a resource for each plan that the caller sees.
func (d *door) listBoards(ctx context.Context, req *sdk.ListResourcesRequest) (sdk.Result, error) {
	by, paging := exchangeOf(ctx).by, wire.Paging{Limit: maxItems}
	if by.RunEnded {
		return nil, d.protocolError(ctx, board.RunEnded())
	}
	if req.Params != nil {
		paging.Cursor = req.Params.Cursor
	}
	plans, err := d.app.Plans.List(ctx, by, wire.ArchivedNo, paging)
	if err != nil {
		return nil, d.protocolError(ctx, err)
	}
	list := &sdk.ListResourcesResult{Resources: []*sdk.Resource{}, NextCursor: plans.Next, Cacheable: sdk.Cacheable{CacheScope: "private"}}
	for _, plan := range plans.Items {
		list.Resources = append(list.Resources, &sdk.Resource{
			URI: boardScheme + plan.ID + boardSuffix, Name: plan.Name, MIMEType: jsonType, Description: "The plan's columns and their first tasks.",
		})
	}
	return list, nil
}
