// Package a2aserver offers a gated agent to other agents, over version 1.0 of
// the Agent2Agent protocol and its JSON-RPC binding.
//
// The loop runs here, so unlike MCP it lets no unchecked text out. A message's
// text is a question. The reply has two parts: [readback.Answer.Plain], and the
// outcome, stamp and receipts as data. It makes no tasks, and does not stream.
//
// Messages with one context id are a conversation. Each belongs to one viewer,
// and is kept in this process's memory. If a statement was held for approval,
// the host calls [readback.Turn.Decide] on the turn that it got through
// [readback.Config.OnAnswer], and the client asks again in the same context.
package a2aserver

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/httpguard"
)

// CardPath is where clients look for the agent's card.
const CardPath = a2asrv.WellKnownAgentCardPath

// Config configures the agent. Gate and Agents are enough for this machine's clients.
type Config struct {
	// Gate cannot be in the [readback.Observe] mode, which shows what fails.
	Gate *readback.Gate
	// Agents are tried in order, as by [readback.Gate.Answer].
	Agents []readback.Agent
	// Card is public. What it leaves empty gets a default: the path /a2a at the
	// address that was asked for the card, and with Authenticate a bearer token.
	Card a2a.AgentCard
	HTTP HTTPConfig
	// Logger gets the cause of a failure, which a client is not told. Nil means [slog.Default].
	Logger *slog.Logger
}

// HTTPConfig says who may call. The zero HTTPConfig admits this machine alone, with no viewer.
type HTTPConfig struct {
	// Authenticate names a request's viewer, and may set a policy, warehouses and
	// tools. Nothing in a message does. On an error the client gets status 401.
	Authenticate func(*http.Request) (readback.Request, error)
	// Hosts are the server's names beside loopback's, with no port. They need Authenticate.
	Hosts []string
	// Origins are the web pages that may call it.
	Origins []string
	// MaxBodyBytes limits a request. Zero means 2 MiB.
	MaxBodyBytes int64
	// Rate is the requests a second for one viewer at one address, after a Burst. Zero means 10 and 40.
	Rate  float64
	Burst int
}

// New returns the agent's handler. Mount it at /a2a and at [CardPath]. Its errors are [readback.ErrConfig].
func New(c Config) (http.Handler, error) {
	if len(c.Agents) == 0 || slices.ContainsFunc(c.Agents, func(a readback.Agent) bool { return a == nil }) {
		return nil, fmt.Errorf("%w: an agent is needed, and none may be nil", readback.ErrConfig)
	}
	a := &agent{gate: c.Gate, agents: slices.Clone(c.Agents), logger: cmp.Or(c.Logger, slog.Default())}
	if _, err := a.begin(context.Background(), readback.Request{}); err != nil {
		return nil, err
	}
	guard, err := httpguard.New(httpguard.Config(c.HTTP))
	if err != nil {
		return nil, err
	}
	card := withDefaults(c.Card, c.HTTP.Authenticate != nil)
	enforcer, err := a2asrv.NewAgentCardEnforcer(&a2a.AgentCard{Capabilities: card.Capabilities})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", readback.ErrConfig, err)
	}
	protocol := a2asrv.NewJSONRPCHandler(a2asrv.NewHandler(a2asrv.AgentExecutorFunc(a.execute),
		a2asrv.WithCallInterceptors(enforcer),
		a2asrv.WithExecutionPanicHandler(func(cause any) error {
			return a.failure(fmt.Errorf("panic: %T\n%s", cause, debug.Stack())) // its value may quote the data
		}),
		a2asrv.WithLogger(slog.New(slog.DiscardHandler)), // it would log a client's ids as they come
	))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, CardPath) {
			if guard.Screen(w, r) {
				a2asrv.NewStaticAgentCardHandler(located(card, r)).ServeHTTP(w, r)
			}
			return
		}
		if req, ok := guard.Admit(w, r); ok {
			r = r.WithContext(context.WithValue(r.Context(), callerKey{}, caller{r.Context(), req}))
			r.Body = http.MaxBytesReader(w, r.Body, guard.MaxBodyBytes())
			protocol.ServeHTTP(w, r)
		}
	}), nil
}
