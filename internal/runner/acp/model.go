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
	choice := a.modelSetting()
	if choice == nil {
		return ErrNoChoiceOfModel
	}
	value := sdk.SetSessionConfigOptionValueId{SessionId: a.session, ConfigId: choice.Id, Value: sdk.SessionConfigValueId(model)}
	_, err := send[sdk.SetSessionConfigOptionResponse](ctx, a, sdk.AgentMethodSessionSetConfigOption, sdk.SetSessionConfigOptionRequest{ValueId: &value})
	if err == nil {
		choice.CurrentValue = value.Value
	}
	return err
}

// model returns the session's, or "" if the agent does not say.
func (a *Agent) model() string {
	if choice := a.modelSetting(); choice != nil {
		return string(choice.CurrentValue)
	}
	return ""
}

func (a *Agent) modelSetting() *sdk.SessionConfigOptionSelect {
	for _, setting := range a.settings {
		if choice := setting.Select; choice != nil && choice.Category != nil && *choice.Category == sdk.SessionConfigOptionCategoryModel {
			return choice
		}
	}
	return nil
}
