// Package provider connects to a model by its name and the usual environment
// variables, for a program that lets its user choose one. A service that knows its
// provider needs only openaiagent or anthropicagent.
//
// For Anthropic's API, also import provider/anthropic.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/provider/internal/endpoint"
)

// Names lists the values of [Config.Provider], for a flag's help.
const Names = "openai, openai-responses, anthropic or none"

const (
	openAI          = "openai"
	openAIResponses = "openai-responses"
	anthropic       = "anthropic"
	none            = "none"
)

// Config says which model to use. What it leaves empty comes from the variables
// OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_MODEL, or those that begin with ANTHROPIC.
type Config struct {
	// Provider is one of [Names]. Empty means the one whose variables are set, and
	// "openai" if BaseURL is. "openai" uses the Responses API at OpenAI itself, and Chat
	// Completions on other servers. "openai-responses" uses the Responses API on any.
	Provider string
	BaseURL  string
	// Model has no default, since models are retired.
	Model string
	// System is the host's own prompt.
	System string
	// Timeout is how long the server may be silent. Zero means two minutes.
	Timeout time.Duration
	// Transport, if not nil, carries the requests.
	Transport http.RoundTripper
	// Getenv reads the environment. Nil means [os.Getenv].
	Getenv func(string) string
}

// A Model is ready to answer. The zero Model is none.
type Model struct {
	Name string
	// Agent does not retry, so that the next agent takes over at once. Its errors never hold the key.
	Agent readback.Agent
}

// Open makes no request. It returns the zero Model if none is named and there is
// neither a key nor a base URL. Its errors speak of the flags --model, --base-url and --provider.
func Open(c Config) (Model, error) {
	if c.Getenv == nil {
		c.Getenv = os.Getenv
	}
	prefix, connect := "OPENAI", connectOpenAI
	switch cmp.Or(c.Provider, c.detect()) {
	case none:
		if c.Provider == "" && c.Model != "" {
			return Model{}, errors.New("--model needs OPENAI_API_KEY, ANTHROPIC_API_KEY or a base URL")
		}
		return Model{}, nil
	case openAI:
	case openAIResponses:
		connect = connectResponses
	case anthropic:
		if prefix, connect = "ANTHROPIC", endpoint.Anthropic; connect == nil {
			return Model{}, errors.New("this program was built without the package provider/anthropic")
		}
	default:
		return Model{}, errors.New("--provider is " + Names)
	}
	key := strings.TrimSpace(c.Getenv(prefix + "_API_KEY"))
	c.BaseURL, c.Model = cmp.Or(c.BaseURL, c.Getenv(prefix+"_BASE_URL")), cmp.Or(c.Model, c.Getenv(prefix+"_MODEL"))
	switch {
	case key == "" && c.BaseURL == "":
		return Model{}, fmt.Errorf("set %[1]s_API_KEY, or %[1]s_BASE_URL for a server that needs no key", prefix)
	case c.BaseURL != "" && hostOf(c.BaseURL) == "":
		return Model{}, errors.New("the base URL must begin with http:// or https://")
	case c.Model == "":
		return Model{}, fmt.Errorf("a key or base URL is set, so name the model with --model or %s_MODEL", prefix)
	}
	agent := connect(endpoint.Endpoint{
		BaseURL: c.BaseURL, Model: c.Model, System: c.System, Timeout: c.Timeout, Client: &http.Client{Transport: c.Transport},
		Key: cmp.Or(key, "none"), // a client wants one even where its server does not
	})
	return Model{Name: c.Model, Agent: explained(agent, key)}, nil
}

func (c Config) detect() string {
	isSet := func(prefix string) bool { return c.Getenv(prefix+"_API_KEY")+c.Getenv(prefix+"_BASE_URL") != "" }
	onlyAnthropicNamed := c.Getenv("ANTHROPIC_MODEL") != "" && c.Getenv("OPENAI_MODEL") == ""
	switch {
	case c.BaseURL != "":
		return openAI
	case isSet("ANTHROPIC") && (onlyAnthropicNamed || !isSet("OPENAI")):
		return anthropic
	case isSet("OPENAI"):
		return openAI
	}
	return none
}

// hostOf is empty for all but an HTTP URL.
func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return strings.ToLower(u.Hostname())
}

// explained adds the server's reason to an agent's errors, and removes the key, which the reason may repeat.
func explained(agent readback.Agent, key string) readback.Agent {
	return func(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
		draft, err := agent(ctx, attempt)
		if err == nil {
			return draft, nil
		}
		message := err.Error() + serverReason(err)
		if key != "" {
			message = strings.ReplaceAll(message, key, "[key]")
		}
		return readback.Draft{}, &explainedError{attempt.Turn.Redact(message), err}
	}
}

type explainedError struct {
	message string
	cause   error
}

func (e *explainedError) Error() string { return e.message }
func (e *explainedError) Unwrap() error { return e.cause }
