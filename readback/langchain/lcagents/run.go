package lcagents

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tmc/langchaingo/agents"
	"github.com/tmc/langchaingo/chains"
	"github.com/tmc/langchaingo/memory"
	"github.com/tmc/langchaingo/schema"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/briefing"
)

// A run is one turn of a host's chain.
type run struct {
	build   Builder
	config  Config
	inputs  map[string]any
	options []chains.ChainCallOption
	// remember saves an answer in the memory of the last chain that was built.
	remember func(ctx context.Context, answer string) error
}

func (r *run) draft(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
	chain, err := r.chain(attempt)
	if err != nil {
		return readback.Draft{}, err
	}
	inputs, in, err := r.load(ctx, chain, attempt.Turn)
	if err != nil {
		return readback.Draft{}, err
	}
	out := chain.GetOutputKeys()[0]
	r.remember = func(ctx context.Context, answer string) error {
		return memoryOf(chain).SaveContext(ctx, map[string]any{in: attempt.Question}, map[string]any{out: answer})
	}
	inputs[in] = briefing.Prompt(attempt)
	unstreamed := append(slices.Clone(r.options), chains.WithStreamingFunc(nil), chains.WithCallback(nil))
	outputs, err := chain.Call(ctx, inputs, unstreamed...) // not chains.Call, which would save the draft
	if errors.Is(err, agents.ErrUnableToParseOutput) {
		err = agents.ErrUnableToParseOutput // its message quotes the model
	}
	if err != nil {
		return readback.Draft{}, err
	}
	text, ok := outputs[out].(string)
	if !ok {
		return readback.Draft{}, fmt.Errorf("%w: the chain's %q is not a string", readback.ErrConfig, out)
	}
	return readback.Draft{Text: text, Author: r.config.Name}, nil
}

func (r *run) chain(attempt readback.Attempt) (chains.Chain, error) {
	if r.build == nil {
		return nil, fmt.Errorf("%w: the builder is nil", readback.ErrConfig)
	}
	chain, err := r.build(attempt)
	if err != nil {
		return nil, err
	}
	if chain == nil || len(chain.GetOutputKeys()) != 1 {
		return nil, fmt.Errorf("%w: the builder must return a chain with one output", readback.ErrConfig)
	}
	return mute(chain), nil
}

// load gathers the chain's other inputs, redacted, and finds the key for the question.
func (r *run) load(ctx context.Context, chain chains.Chain, turn *readback.Turn) (inputs map[string]any, key string, err error) {
	inputs = map[string]any{inputKey: turn.Question()}
	remembered, err := memoryOf(chain).LoadMemoryVariables(ctx, inputs)
	if err != nil {
		return nil, "", err
	}
	inputs = map[string]any{}
	maps.Copy(inputs, r.inputs)
	maps.Copy(inputs, remembered)
	for name, value := range inputs {
		if text, ok := value.(string); ok {
			inputs[name] = turn.Redact(text)
		}
	}
	open := slices.DeleteFunc(slices.Clone(chain.GetInputKeys()), func(name string) bool { return inputs[name] != nil })
	switch {
	case slices.Contains(open, inputKey):
		return inputs, inputKey, nil
	case len(open) == 1:
		return inputs, open[0], nil
	}
	return nil, "", fmt.Errorf("%w: the chain needs one input for the question, and has %q", readback.ErrConfig, open)
}

func memoryOf(chain chains.Chain) schema.Memory {
	if m := chain.GetMemory(); m != nil {
		return m
	}
	return memory.NewSimple()
}
