package acp

import (
	"context"
	"errors"

	sdk "github.com/coder/acp-go-sdk"
)

// ErrNoChoiceOfModel means that the agent's session has no setting for its model.
var ErrNoChoiceOfModel = errors.New("offers no choice of model")

// ChooseModel sets the session's model. The agent refuses a name that it does not know.
func (a *Agent) ChooseModel(ctx context.Context, model string) error {
	for _, setting := range a.settings {
		choice := setting.Select
		if choice == nil || choice.Category == nil || *choice.Category != sdk.SessionConfigOptionCategoryModel {
			continue
		}
		value := sdk.SetSessionConfigOptionValueId{SessionId: a.session, ConfigId: choice.Id, Value: sdk.SessionConfigValueId(model)}
		_, err := send[sdk.SetSessionConfigOptionResponse](ctx, a, sdk.AgentMethodSessionSetConfigOption, sdk.SetSessionConfigOptionRequest{ValueId: &value})
		return err
	}
	return ErrNoChoiceOfModel
}
