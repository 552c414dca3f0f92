// Package openaiagent makes a [readback.Agent] of the official OpenAI client.
//
// Use [Responses] for OpenAI's own models, and [Chat] for Gemini, Ollama, vLLM
// and other servers that copy the Chat Completions API.
//
// An agent sends the host's parameters as they are, with the turn's prompt,
// tools and messages added. It keeps the model's messages in the turn, so they
// last through repairs, follow-ups and saved turns, and one agent may serve many
// turns at once. Under [readback.Gate.Stream] it streams.
//
// A refusal, a reply that did not finish, a silent server and whatever the client
// fails with, after its own retries, are errors: the next agent takes over.
package openaiagent

import (
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/toolloop"
)

// An Option adjusts an agent.
type Option struct{ timeout time.Duration }

// WithTimeout sets how long the server may be silent. The default is two minutes.
// A reply that is not streamed must be whole by then.
func WithTimeout(timeout time.Duration) Option { return Option{timeout} }

func newAgent(c toolloop.Config, options []Option) readback.Agent {
	for _, o := range options {
		c.Timeout = o.timeout
	}
	return toolloop.Agent(c)
}

type object = toolloop.Object

func function(tool readback.Tool) object {
	return object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}
}
