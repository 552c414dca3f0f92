package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback"
)

const maxReplyBytes = 64 << 20

// A model is a client of the chat completions API. Your own, or an SDK, does as well.
type model struct {
	baseURL, key, name, effort string
	// timeout bounds a whole reply.
	timeout time.Duration
}

// A message goes back to the model with its reasoning and signatures, or the model refuses it.
type message struct {
	Role             string          `json:"role"`
	Content          string          `json:"content"`
	Refusal          string          `json:"refusal,omitempty"`
	Reasoning        string          `json:"reasoning,omitempty"`
	ReasoningContent string          `json:"reasoning_content,omitempty"`
	Signature        json.RawMessage `json:"extra_content,omitempty"`
	ToolCalls        []toolCall      `json:"tool_calls,omitempty"`
	ToolCallID       string          `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	// Index is read from a stream, and not sent back.
	Index    int    `json:"index,omitempty"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	Signature json.RawMessage `json:"extra_content,omitempty"`
}

// complete gets one reply, and writes its text to stream as it arrives.
func (m model) complete(ctx context.Context, messages []message, tools readback.Tools, stream io.Writer) (message, error) {
	var functions []map[string]any
	for _, tool := range tools {
		function := map[string]any{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}
		functions = append(functions, map[string]any{"type": "function", "function": function})
	}
	params := map[string]any{"model": m.name, "messages": messages, "tools": functions, "stream": true}
	if m.effort != "" {
		params["reasoning_effort"] = m.effort
	}
	body, err := json.Marshal(params)
	if err != nil {
		return message{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, m.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.baseURL+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return message{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+m.key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return message{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return message{}, m.failure(response)
	}
	return readReply(io.LimitReader(response.Body, maxReplyBytes), stream)
}

// failure gives the server's reason, without the key that it may repeat.
func (m model) failure(response *http.Response) error {
	var body struct{ Error struct{ Message string } }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&body) // the status is enough
	if m.key != "" {
		body.Error.Message = strings.ReplaceAll(body.Error.Message, m.key, "[key]")
	}
	return fmt.Errorf("the model's server answered %s: %q", response.Status, body.Error.Message)
}

// readReply fails unless the model finished: "$2.05M" cut to "$2" is another number.
func readReply(body io.Reader, stream io.Writer) (message, error) {
	reply, reason := message{Role: "assistant"}, ""
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, 1<<20)
	for reason == "" && lines.Scan() {
		data, isData := strings.CutPrefix(lines.Text(), "data:")
		if !isData {
			continue
		}
		var chunk struct {
			Error   any
			Choices []struct {
				Delta        message
				FinishReason string `json:"finish_reason"`
			}
		}
		if json.Unmarshal([]byte(data), &chunk) != nil || chunk.Error != nil {
			break
		}
		for _, choice := range chunk.Choices {
			reply.add(choice.Delta)
			reason = choice.FinishReason
			if _, err := io.WriteString(stream, choice.Delta.Content); err != nil {
				return message{}, err
			}
		}
	}
	if reply.Refusal != "" {
		return message{}, errors.New("the model refused")
	}
	if reason != "stop" && reason != "tool_calls" {
		return message{}, errors.Join(fmt.Errorf("the model's reply was cut off: %.40q", reason), lines.Err())
	}
	for i := range reply.ToolCalls {
		call := &reply.ToolCalls[i]
		call.Index, call.Type, call.ID = 0, "function", cmp.Or(call.ID, "call_"+rand.Text())
	}
	return reply, nil
}

func (m *message) add(delta message) {
	m.Content += delta.Content
	m.Refusal += delta.Refusal
	m.Reasoning += delta.Reasoning
	m.ReasoningContent += delta.ReasoningContent
	if delta.Signature != nil {
		m.Signature = delta.Signature
	}
	for _, part := range delta.ToolCalls {
		if call := m.continuedBy(part); call != nil {
			call.Function.Arguments += part.Function.Arguments
		} else {
			m.ToolCalls = append(m.ToolCalls, part)
		}
	}
}

// continuedBy finds the call that a piece belongs to. A piece with a name and an
// id of its own begins a call, since some servers give every call the same index.
func (m *message) continuedBy(part toolCall) *toolCall {
	for i, call := range slices.Backward(m.ToolCalls) {
		if call.Index == part.Index && (part.Function.Name == "" || part.ID != "" && part.ID == call.ID) {
			return &m.ToolCalls[i]
		}
	}
	return nil
}
