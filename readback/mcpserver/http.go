package mcpserver

import (
	"context"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/httpguard"
)

// HTTPConfig configures [Server.Handler]. The zero HTTPConfig serves this
// machine alone, with no viewer.
type HTTPConfig struct {
	// Authenticate says whom a request is from, in the Viewer of a Request like
	// that of [Server.Serve]. On an error the client gets status 401, and is not
	// told why. Nil admits any peer on loopback, and no other.
	Authenticate func(*http.Request) (readback.Request, error)
	// Hosts are the names by which clients may reach the server, beside those of
	// loopback: "mcp.example.com", with no port. They need Authenticate.
	Hosts []string
	// Origins are the web pages that may call it, beside its own: "https://app.example.com".
	Origins []string
	// MaxBodyBytes limits a request. Zero means 2 MiB.
	MaxBodyBytes int64
	// Rate is how many requests a client may make in a second, after a Burst.
	// Zero means 10 and 40. A client is one viewer at one address, and each
	// handler counts for itself.
	Rate  float64
	Burst int
}

type callerKey struct{}

// Handler serves streamable HTTP without sessions, at whatever path it is
// mounted on. Its errors are [readback.ErrConfig].
func (s *Server) Handler(config HTTPConfig) (http.Handler, error) {
	guard, err := httpguard.New(httpguard.Config(config))
	if err != nil {
		return nil, err
	}
	protocolOf := func(r *http.Request) *mcp.Server { return r.Context().Value(callerKey{}).(*caller).protocol }
	next := mcp.NewStreamableHTTPHandler(protocolOf, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: guard.MaxBodyBytes(),
		// The SDK checks Host only on loopback, where it would refuse a proxy's. The guard does both.
		DisableLocalhostProtection: true,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req, ok := guard.Admit(w, r)
		if !ok {
			return
		}
		c, err := s.newCaller(r.Context(), req)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		c.private = c.private || config.Authenticate != nil
		c.protocol.AddReceivingMiddleware(chargeBatch(func() bool { return guard.Charge(r, req.Viewer) }))
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, c)))
	}), nil
}

// chargeBatch charges for each message of an HTTP request after its first.
// Revisions before 2025-06-18 allow any number.
func chargeBatch(charge func() bool) mcp.Middleware {
	var begun atomic.Bool
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if begun.Swap(true) && !charge() {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "too many requests"}
			}
			return next(ctx, method, req)
		}
	}
}
