// Package eino shows how to put eino's ReAct agent behind a gate. Copy this file.
// It is a module of its own, so that Readback does not depend on eino.
package eino

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/readbackgo/readback-go/readback"
)

// Agent answers one question with any of eino's chat models.
func Agent(chat model.ToolCallingChatModel) readback.Agent {
	var messages []*schema.Message // kept for a repair
	return func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
		if a.Number == 1 {
			messages = opening(a)
		} else {
			messages = append(messages, schema.UserMessage(a.Feedback))
		}
		loop, err := react.NewAgent(ctx, &react.AgentConfig{
			ToolCallingModel: chat,
			ToolsConfig:      toolsConfig(a.Tools),
			MaxStep:          math.MaxInt16, // the gate bounds the calls
			MessageModifier: func(_ context.Context, sent []*schema.Message) []*schema.Message {
				messages = slices.Clone(sent)
				return sent
			},
		})
		if err != nil {
			return readback.Draft{}, err
		}
		reply, err := loop.Generate(ctx, messages)
		if err != nil {
			return readback.Draft{}, err
		}
		// "$2.05M" cut to "$2" is another number. List your provider's word for a whole reply.
		if reply.ResponseMeta == nil || !slices.Contains([]string{"stop", "end_turn", "STOP"}, reply.ResponseMeta.FinishReason) {
			return readback.Draft{}, errors.New("the model's reply was cut off")
		}
		messages = append(messages, reply)
		return readback.Draft{Text: reply.Content, Author: "eino"}, nil
	}
}

func opening(a readback.Attempt) []*schema.Message {
	messages := []*schema.Message{schema.SystemMessage(a.System)}
	for _, e := range a.History {
		messages = append(messages, schema.UserMessage(e.Question), schema.AssistantMessage(e.Answer, nil))
	}
	return append(messages, schema.UserMessage(a.Question))
}

func toolsConfig(tools readback.Tools) compose.ToolsNodeConfig {
	config := compose.ToolsNodeConfig{
		ExecuteSequentially: true, // so that results get their ids in the order of the calls
		UnknownToolsHandler: func(ctx context.Context, name, arguments string) (string, error) {
			return tools.Call(ctx, name, json.RawMessage(arguments))
		},
	}
	for _, t := range tools {
		config.Tools = append(config.Tools, einoTool{t})
	}
	return config
}

type einoTool struct{ readback.Tool }

func (t einoTool) Info(context.Context) (*schema.ToolInfo, error) {
	var params jsonschema.Schema
	if err := json.Unmarshal(t.Schema, &params); err != nil {
		return nil, err
	}
	return &schema.ToolInfo{Name: t.Name, Desc: t.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&params)}, nil
}

func (t einoTool) InvokableRun(ctx context.Context, arguments string, _ ...tool.Option) (string, error) {
	return t.Call(ctx, json.RawMessage(arguments))
}
