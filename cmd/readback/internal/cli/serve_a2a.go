package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/a2aserver"
	"github.com/readbackgo/readback-go/readback/floor"
	"github.com/readbackgo/readback-go/readback/provider"
)

type a2aFlags struct {
	on    bool
	model provider.Config
}

func declareA2A(flags *flag.FlagSet) *a2aFlags {
	f := &a2aFlags{}
	flags.BoolVar(&f.on, "a2a", false, "answer questions over A2A, in place of serving the tools; needs --http")
	flags.StringVar(&f.model.Model, "model", "", "`name` of the OpenAI-compatible model that answers first under --a2a; its key is read from OPENAI_API_KEY")
	flags.StringVar(&f.model.BaseURL, "base-url", "", "`URL` of the model's endpoint (default $OPENAI_BASE_URL, or OpenAI's)")
	return f
}

// agents validates the flags, before any data is loaded. There are none without --a2a.
func (f *a2aFlags) agents(s *site, messages io.Writer) ([]readback.Agent, error) {
	switch named := f.model.Model+f.model.BaseURL != ""; {
	case !f.on && named:
		return nil, errors.New("--model and --base-url need --a2a: over MCP the model is the host's")
	case !f.on:
		return nil, nil
	case s == nil:
		return nil, errors.New("--a2a needs --http")
	case !named: // a key in the environment alone sends no data anywhere
		fmt.Fprintln(messages, "No --model is given: answers come from the catalog's measures.")
		return []readback.Agent{floor.Agent}, nil
	}
	f.model.Provider = "openai"
	model, err := provider.Open(f.model)
	aloud := func(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
		draft, err := model.Agent(ctx, attempt)
		if err != nil && ctx.Err() == nil {
			fmt.Fprintln(messages, "The model failed, so the floor answers:", oneLine(err.Error()))
		}
		return draft, err
	}
	return []readback.Agent{aloud, floor.Agent}, err
}

func (s *site) serveA2A(ctx context.Context, gate *readback.Gate, agents []readback.Agent, req readback.Request, messages io.Writer) error {
	config := a2aserver.Config{
		Gate: gate, Agents: agents, HTTP: a2aserver.HTTPConfig(s.configFor(req)), Logger: slog.New(slog.NewTextHandler(messages, nil)),
	}
	if s.token == "" {
		config.Card.SecuritySchemes = a2a.NamedSecuritySchemes{} // though a viewer is set, no token is asked for
	}
	handler, err := a2aserver.New(config)
	if err != nil {
		return err
	}
	return s.serve(ctx, "A2A", handler, messages, "/a2a", a2aserver.CardPath)
}
