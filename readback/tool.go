package readback

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	maxArgumentBytes = 2 << 20
	// graceCalls is how often an agent past the ceiling is told so, before it gets an error.
	graceCalls = 8
)

// A Tool is a function that a model may call, in the shape that most frameworks share.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of its arguments.
	Schema json.RawMessage
	// OutputSchema is the JSON Schema of its output. A host's tool needs none.
	OutputSchema json.RawMessage
	// ReadOnly says that a call changes nothing. A host's tool that is read-only
	// is called again for the read-back.
	ReadOnly bool
	// Call runs the tool, and may be called in parallel. A turn's tools answer
	// with a JSON object, and with {"error": "..."} for whatever the model can
	// mend. They return a Go error only when the agent should stop: when the
	// context ends, and for [ErrTooManyCalls] and [ErrHeld].
	Call func(ctx context.Context, arguments json.RawMessage) (string, error)

	// refuse lets [Tools.Call] report an unknown name to the tool's turn.
	refuse callFunc
}

// Tools is a list of tools in a fixed order.
type Tools []Tool

// Call runs the named tool. An unknown name comes back as text for the model.
func (tools Tools) Call(ctx context.Context, name string, arguments json.RawMessage) (string, error) {
	names := make([]string, len(tools))
	for i, tool := range tools {
		if names[i] = tool.Name; tool.Name == name {
			return tool.Call(ctx, arguments)
		}
	}
	problem := "There is no such tool. The tools are: " + strings.Join(names, ", ") + "."
	for _, tool := range tools {
		if tool.refuse != nil {
			return tool.refuse(ctx, json.RawMessage(problem))
		}
	}
	return compactJSON(toolError{Error: problem}), nil
}

type callFunc = func(context.Context, json.RawMessage) (string, error)

// unknownTool stands for any name that is not a tool's.
const unknownTool = "unknown"

// refuser answers with the problem that it is given, as a call that counts towards the ceiling.
func (t *Turn) refuser() callFunc {
	return t.tool(Tool{Name: unknownTool}, func(_ context.Context, problem json.RawMessage) (any, error) {
		return nil, errors.New(string(problem))
	}).Call
}

type toolError struct {
	Error      string   `json:"error"`
	Code       string   `json:"code,omitempty"`
	Candidates []Choice `json:"candidates,omitempty"`
}

// A handler does a tool's work. Its result is written as JSON.
type handler func(ctx context.Context, arguments json.RawMessage) (any, error)

// tool wraps a handler in what all tools share: the ceiling, events, and errors as text.
func (t *Turn) tool(tool Tool, handle handler) Tool {
	tool.Call = func(ctx context.Context, arguments json.RawMessage) (string, error) {
		ctx, step := t.start(ctx, Event{Kind: ToolEvent, Name: tool.Name})
		output, err := t.call(ctx, handle, arguments)
		step.end(ctx, err)
		switch {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case errors.Is(err, ErrTooManyCalls), errors.Is(err, ErrHeld):
			return "", err
		case err != nil:
			return compactJSON(t.explain(err)), nil
		}
		return compactJSON(output), nil
	}
	return tool
}

func (t *Turn) call(ctx context.Context, handle handler, arguments json.RawMessage) (any, error) {
	t.mu.Lock()
	t.calls++
	over := t.calls - t.gate.maxCalls
	t.mu.Unlock()
	switch {
	case over > graceCalls:
		return nil, ErrTooManyCalls
	case over > 0:
		return nil, errors.New("no tool calls are left: answer now, from the results that you have")
	case len(arguments) > maxArgumentBytes:
		return nil, errors.New("the arguments are too long")
	case len(bytes.TrimSpace(arguments)) == 0:
		arguments = json.RawMessage("{}")
	}
	return handle(ctx, arguments)
}

func (t *Turn) explain(err error) toolError {
	out := toolError{Error: t.marks.String(strings.TrimPrefix(err.Error(), "readback: "))}
	if code := failureOf(err); code != "error" {
		out.Code = code
	}
	if ambiguous, ok := errors.AsType[*AmbiguousError](err); ok {
		out.Code, out.Candidates = "ambiguous", ambiguous.Choices
	}
	return out
}

// typed decodes a handler's arguments strictly, and keeps their numbers exact.
func typed[A any](handle func(context.Context, A) (any, error)) handler {
	return func(ctx context.Context, arguments json.RawMessage) (any, error) {
		var args A
		decoder := json.NewDecoder(bytes.NewReader(arguments))
		decoder.DisallowUnknownFields()
		decoder.UseNumber()
		err := decoder.Decode(&args)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return nil, fmt.Errorf("the argument %q has the wrong type: see the tool's schema", wrong.Field)
		}
		if err != nil && strings.Contains(err.Error(), "unknown field") {
			return nil, fmt.Errorf("%s: see the tool's schema", strings.TrimPrefix(err.Error(), "json: "))
		}
		if err != nil || decoder.More() {
			return nil, errors.New("the arguments must be one JSON object: see the tool's schema")
		}
		return handle(ctx, args)
	}
}

// toolName is what the providers accept.
var toolName = regexp.MustCompile(`^[A-Za-z_][\w-]{0,63}$`)

func (t *Turn) validateHostTools() error {
	if len(t.hostTools) == 0 {
		return nil
	}
	var names []string
	for _, tool := range t.Tools() {
		if slices.Contains(names, tool.Name) {
			return fmt.Errorf("%w: two tools are named %q", ErrConfig, tool.Name)
		}
		names = append(names, tool.Name)
	}
	for i, tool := range t.hostTools {
		if !toolName.MatchString(tool.Name) || tool.Call == nil || len(tool.Schema) > 0 && !json.Valid(tool.Schema) {
			return fmt.Errorf("%w: tool %d needs a plain name, a Call and a valid Schema", ErrConfig, i)
		}
	}
	return nil
}

// hostTool makes a tool's output evidence: JSON as tables, and other text as a quotation.
func (t *Turn) hostTool(host Tool) Tool {
	tool := host
	if tool.OutputSchema = outputSchema(nil); len(tool.Schema) == 0 {
		tool.Schema = object(properties{}).json()
	}
	return t.tool(tool, func(ctx context.Context, arguments json.RawMessage) (any, error) {
		arguments = slices.Clone(arguments)
		fetch := func(ctx context.Context) (Evidence, error) {
			output, err := host.Call(ctx, arguments)
			if json.Valid([]byte(output)) {
				return Evidence{Data: []byte(output)}, err
			}
			return Evidence{Columns: []string{"text"}, Rows: [][]any{{output}}}, err
		}
		evidence, err := fetch(ctx)
		if err != nil {
			return nil, err
		}
		if evidence.Title = host.Name; host.ReadOnly {
			evidence.Refetch = fetch
		}
		results, err := t.record(evidence, echoOf(arguments, t.policy.locale))
		return resultsOutput(results...), err
	})
}

type resultList struct {
	Results []modelResult `json:"results"`
}

func resultsOutput(results ...Result) resultList {
	var list resultList
	for _, r := range results {
		if r.of != nil {
			list.Results = append(list.Results, r.of.forModel())
		}
	}
	return list
}
