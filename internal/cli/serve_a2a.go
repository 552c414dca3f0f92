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
)

type a2aFlags struct {
	on bool
}

func declareA2A(flags *flag.FlagSet) *a2aFlags {
	f := &a2aFlags{}
	flags.BoolVar(&f.on, "a2a", false, "answer questions over A2A, in place of serving the tools; needs --http")
	return f
}

// agents validates the flags, before any data is loaded. There are none without --a2a.
func (f *a2aFlags) agents(s *site, messages io.Writer) ([]readback.Agent, error) {
	switch {
	case !f.on:
		return nil, nil
	case s == nil:
		return nil, errors.New("--a2a needs --http")
	}
	fmt.Fprintln(messages, "No model is set: answers come from the catalog's measures.")
	return []readback.Agent{floor.Agent}, nil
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
