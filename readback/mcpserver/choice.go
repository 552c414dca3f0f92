package mcpserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/seal"
	"github.com/readbackgo/readback-go/redact"
)

const (
	// roundTripRevision is the first in which a result can ask for input. Before
	// it, the SDK asks on the server's behalf, once, and only on a lasting stream.
	roundTripRevision = "2026-07-28"
	// choiceKey names both the request for input and the field of its form.
	choiceKey = "choice"
)

// A question asks the user what an ambiguous name means. It travels sealed, as the request's state.
type question struct {
	// Arguments are the call's, with any earlier answers put in.
	Arguments  json.RawMessage   `json:"a"`
	Candidates []readback.Choice `json:"c"`
}

// progress is how far a call has come.
type progress struct {
	arguments json.RawMessage
	mayAsk    bool
}

// newQuestion reports false unless each candidate can be told apart and acted on.
func newQuestion(tool string, arguments json.RawMessage, candidates []readback.Choice) (question, bool) {
	q := question{arguments, candidates}
	options := q.options()
	for i, candidate := range candidates {
		if _, ok := settle(tool, arguments, candidate); !ok || slices.Index(options, options[i]) != i {
			return question{}, false
		}
	}
	return q, len(candidates) > 0
}

// options are plain strings, the one form of list that every revision's forms have.
func (q question) options() []string {
	options := make([]string, len(q.Candidates))
	for i, c := range q.Candidates {
		if options[i] = fmt.Sprintf("%s (%s %s)", c.Label, c.Entity, c.Key); c.Label == c.Key {
			options[i] = fmt.Sprintf("%s (%s)", c.Label, c.Entity)
		}
	}
	return options
}

func (c *caller) ask(req *mcp.CallToolRequest, q question) (*mcp.CallToolResult, error) {
	state, err := c.sealer.seal(questionPurpose(req), c.request.Viewer, q)
	if err != nil {
		return nil, err
	}
	name := q.Candidates[0].Name
	form := &mcp.ElicitParams{
		Mode:    "form",
		Message: fmt.Sprintf("Which %q do you mean?", name),
		RequestedSchema: schema{
			"type": "object", "required": []string{choiceKey},
			"properties": schema{choiceKey: schema{"type": "string", "title": name, "enum": q.options()}},
		},
	}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{choiceKey: form}, RequestState: state}, nil
}

// questionPurpose ties a question to its call, however a client spaces or orders the arguments on its retry.
func questionPurpose(req *mcp.CallToolRequest) string {
	var arguments any
	_ = decodeExactly(argumentsOf(req), &arguments) // the SDK has parsed them
	canonical, _ := json.Marshal(arguments)
	return seal.Fields("question", req.Params.Name, string(canonical))
}

// resume applies the user's answer, if the call brings one. A user who declines
// is not asked again, so the model gets the candidates.
func (c *caller) resume(req *mcp.CallToolRequest) (progress, *refusal) {
	if req.Params.RequestState == "" {
		return progress{argumentsOf(req), hasForms(req)}, nil
	}
	var q question
	if err := c.sealer.open(questionPurpose(req), c.request.Viewer, req.Params.RequestState, &q); err != nil {
		return progress{}, &refusal{Code: "bad_state", Message: fmt.Sprintf("The request's state %v. Call the tool afresh.", err)}
	}
	mayAsk := hasForms(req) && req.ProtocolVersion() >= roundTripRevision
	answer, _ := req.Params.InputResponses[choiceKey].(*mcp.ElicitResult)
	if answer == nil {
		return progress{q.Arguments, mayAsk}, nil
	}
	option, _ := answer.Content[choiceKey].(string)
	if i := slices.Index(q.options(), option); i >= 0 && answer.Action == "accept" {
		if arguments, ok := settle(req.Params.Name, q.Arguments, q.Candidates[i]); ok {
			return progress{arguments, mayAsk}, nil
		}
	}
	return progress{q.Arguments, false}, nil
}

// hasForms reports whether the client can put a form to its user. An older client
// on HTTP never can: a stateless server has forgotten what it declared.
func hasForms(req *mcp.CallToolRequest) bool {
	declared := req.ClientCapabilities()
	if declared == nil || declared.Elicitation == nil {
		return false
	}
	return declared.Elicitation.Form != nil || declared.Elicitation.URL == nil
}

// settle puts a candidate's key in place of the ambiguous name. It reports false
// if the key is hidden, or it is not sure which argument gave the name.
func settle(tool string, arguments json.RawMessage, chosen readback.Choice) (json.RawMessage, bool) {
	var args map[string]any
	if decodeExactly(arguments, &args) != nil || len(redact.Marks(chosen.Key)) > 0 {
		return nil, false
	}
	holders := slices.DeleteFunc(slices.Collect(maps.Keys(args)), func(key string) bool {
		list, _ := args[key].([]any)
		return args[key] != chosen.Name && !slices.Contains(list, any(chosen.Name))
	})
	switch {
	case tool == lookupTool && slices.Contains(holders, "name"):
		args["name"], args["entity"] = chosen.Key, chosen.Entity
	case slices.Contains(holders, chosen.Entity):
		args[chosen.Entity] = replaced(args[chosen.Entity], chosen)
	case len(holders) == 1:
		args[holders[0]] = replaced(args[holders[0]], chosen)
	default:
		return nil, false
	}
	settled, err := json.Marshal(args)
	return settled, err == nil
}

// replaced takes the name itself, or a list that has it.
func replaced(argument any, chosen readback.Choice) any {
	list, ok := argument.([]any)
	if !ok {
		return chosen.Key
	}
	list[slices.Index(list, any(chosen.Name))] = chosen.Key
	return list
}
