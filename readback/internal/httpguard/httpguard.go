// Package httpguard decides who may reach the MCP and A2A servers: by host,
// origin, authentication and rate.
package httpguard

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback"
)

const (
	defaultMaxBodyBytes = 2 << 20
	defaultRate         = 10
	defaultBurst        = 40
)

// Config is what each server's HTTPConfig converts to.
type Config struct {
	Authenticate func(*http.Request) (readback.Request, error)
	Hosts        []string
	Origins      []string
	MaxBodyBytes int64
	Rate         float64
	Burst        int
}

func (c Config) validate() error {
	switch {
	case c.MaxBodyBytes < 0 || c.Burst < 0 || !(c.Rate >= 0):
		return errors.New("the body limit, rate and burst cannot be negative")
	case len(c.Hosts) > 0 && c.Authenticate == nil:
		return errors.New("setting Hosts opens the server to other machines, and so needs Authenticate")
	}
	for _, host := range c.Hosts {
		if _, err := netip.ParseAddr(host); err != nil && (host == "" || strings.ContainsAny(host, ":/* ")) {
			return fmt.Errorf("the host %q is not a plain name or address, without scheme or port", host)
		}
	}
	return nil
}

// A Guard answers the requests that it turns away. It is safe for parallel use.
type Guard struct {
	config  Config
	origins *http.CrossOriginProtection
	limiter *limiter
}

// New validates the configuration. Its errors are [readback.ErrConfig].
func New(c Config) (*Guard, error) {
	c.Hosts, c.Origins = slices.Clone(c.Hosts), slices.Clone(c.Origins)
	g := &Guard{c, http.NewCrossOriginProtection(), newLimiter(cmp.Or(c.Rate, defaultRate), cmp.Or(c.Burst, defaultBurst))}
	err := c.validate()
	for _, origin := range c.Origins {
		err = cmp.Or(err, g.origins.AddTrustedOrigin(origin))
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", readback.ErrConfig, err)
	}
	return g, nil
}

// MaxBodyBytes is the limit on a request, which the server must apply.
func (g *Guard) MaxBodyBytes() int64 { return cmp.Or(g.config.MaxBodyBytes, defaultMaxBodyBytes) }

// Screen reports whether a request may see what is public. It answers a preflight itself.
func (g *Guard) Screen(w http.ResponseWriter, r *http.Request) bool {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch {
	case !g.allowsHost(r.Host):
		http.Error(w, "This server is not configured for that Host.", http.StatusForbidden)
	case g.origins.Check(r) != nil:
		http.Error(w, "This server is not configured for that Origin.", http.StatusForbidden)
	case g.config.Authenticate == nil && isRemote(r):
		http.Error(w, "Without authentication, this server answers only on loopback.", http.StatusForbidden)
	case g.shareWithOrigin(w.Header(), r) && r.Method == http.MethodOptions:
		w.WriteHeader(http.StatusNoContent)
	default:
		return true
	}
	return false
}

// Admit screens a request, authenticates it, and counts it against its client's rate.
func (g *Guard) Admit(w http.ResponseWriter, r *http.Request) (req readback.Request, ok bool) {
	if !g.Screen(w, r) {
		return readback.Request{}, false
	}
	if g.config.Authenticate != nil {
		var err error
		if req, err = g.config.Authenticate(r); err != nil {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "The request is not authenticated.", http.StatusUnauthorized)
			return readback.Request{}, false
		}
	}
	if !g.Charge(r, req.Viewer) {
		w.Header().Set("Retry-After", g.limiter.retryAfter())
		http.Error(w, "Too many requests.", http.StatusTooManyRequests)
		return readback.Request{}, false
	}
	return req, true
}

// Charge counts one message against its client's rate, and reports whether it is within it.
func (g *Guard) Charge(r *http.Request, viewer readback.Viewer) bool {
	return g.limiter.allow(clientOf(r, viewer))
}

// allowsHost stops a web page from reaching the server by pointing its own name at it.
func (g *Guard) allowsHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil && address.IsLoopback() {
		return true
	}
	same := func(name string) bool { return strings.EqualFold(name, host) }
	return same("localhost") || slices.ContainsFunc(g.config.Hosts, same)
}

// isRemote is false on a Unix socket, whose peer has no address.
func isRemote(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && !peer.Addr().IsLoopback()
}

// shareWithOrigin sets the CORS headers, if the request is from a listed origin.
func (g *Guard) shareWithOrigin(header http.Header, r *http.Request) bool {
	header.Add("Vary", "Origin")
	origin := r.Header.Get("Origin")
	if !slices.Contains(g.config.Origins, origin) {
		return false
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Retry-After, WWW-Authenticate")
	if r.Method == http.MethodOptions {
		header.Set("Access-Control-Allow-Methods", http.MethodPost)
		header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	}
	return true
}
