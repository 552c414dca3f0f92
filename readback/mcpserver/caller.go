package mcpserver

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/propagation"

	"github.com/readbackgo/readback-go/readback"
)

// cacheLife is how long a client may keep a list or a resource. None holds rows.
const cacheLife = 5 * time.Minute

const instructions = `

Here each result has a handle. Before you show an answer, give readback the draft, the user's question, and the handles of the results, look-ups and definitions behind it. Copy handles exactly. If the verdict is "pass", show the text that comes back, which has no citations, with the assumptions listed. In a citation, r1 is the first result whose handle you give, r2 the second, and so on.`

// A caller is the server as one viewer sees it, for one stream or one HTTP request.
type caller struct {
	*Server
	request readback.Request
	// overview is a turn that only lists: it gathers no evidence.
	overview *readback.Turn
	protocol *mcp.Server
	// private keeps what the caller is told out of shared caches.
	private bool
	// Tools and resources are registered when first asked for, since most
	// requests need one sort or neither.
	tools     func() readback.Tools
	resources sync.Once
}

func (s *Server) newCaller(ctx context.Context, req readback.Request) (*caller, error) {
	if len(req.Tools) > 0 || req.Earlier != nil {
		return nil, configError("a request over MCP can have no Tools and no Earlier turn")
	}
	req.SortRows = true // a claim names a row by its place, which a replay must keep
	overview, err := s.gate.Begin(ctx, req)
	if err != nil {
		return nil, err
	}
	req.Viewer = overview.Viewer()
	c := &caller{Server: s, request: req, overview: overview, private: !isAnonymous(req.Viewer)}
	c.tools = sync.OnceValue(c.addTools)
	c.protocol = mcp.NewServer(&mcp.Implementation{Name: "readback", Title: "Readback", Version: s.version}, &mcp.ServerOptions{
		Instructions: overview.System() + instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
		SetCacheable: c.setCacheable,
	})
	c.protocol.AddReceivingMiddleware(recoverPanics, continueTrace, c.register)
	return c, nil
}

func isAnonymous(v readback.Viewer) bool {
	return v.ID == "" && v.Kind == "" && v.Tenant == "" && len(v.Attributes) == 0
}

func (c *caller) setCacheable(_ context.Context, _ mcp.Request, hint *mcp.Cacheable) {
	hint.TTLMs, hint.CacheScope = int(cacheLife.Milliseconds()), "public"
	if c.private {
		hint.CacheScope = "private"
	}
}

// register adds what a method needs before it runs.
func (c *caller) register(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch sort, _, _ := strings.Cut(method, "/"); sort {
		case "tools":
			c.tools()
		case "resources":
			c.resources.Do(c.addResources)
		}
		result, err := next(ctx, method, req)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			// The SDK lists by name. The turn's order is that of use.
			slices.SortFunc(list.Tools, func(a, b *mcp.Tool) int { return c.place(a.Name) - c.place(b.Name) })
		}
		return result, err
	}
}

// place is a tool's index in the turn's list, or -1.
func (c *caller) place(name string) int {
	return slices.IndexFunc(c.tools(), func(t readback.Tool) bool { return t.Name == name })
}

// continueTrace takes the W3C trace context from the metadata of a tool call,
// the one request that causes events. Baggage is left: it could hold anything.
func continueTrace(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if call, ok := req.(*mcp.CallToolRequest); ok && call.Params != nil {
			var w3c propagation.TraceContext
			carrier := propagation.MapCarrier{}
			for _, field := range w3c.Fields() {
				carrier[field], _ = call.Params.Meta[field].(string)
			}
			ctx = w3c.Extract(ctx, carrier)
		}
		return next(ctx, method, req)
	}
}

// recoverPanics keeps a fault in a hook or driver to its own request. The SDK
// runs handlers on goroutines of its own, which net/http does not protect.
func recoverPanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if recover() != nil {
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the server panicked"}
			}
		}()
		return next(ctx, method, req)
	}
}
