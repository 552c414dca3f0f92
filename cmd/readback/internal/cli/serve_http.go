package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/mcpserver"
)

const (
	tokenVariable = "READBACK_TOKEN"
	minTokenBytes = 16
	// shutdownGrace lets a query reach its own timeout.
	shutdownGrace = 15 * time.Second
)

type httpFlags struct {
	address, tokenFile string
	config             mcpserver.HTTPConfig
}

func declareHTTP(flags *flag.FlagSet) *httpFlags {
	f := &httpFlags{}
	flags.StringVar(&f.address, "http", "", "serve at /mcp, or /a2a, on this `address`; a port alone is on loopback")
	flags.StringVar(&f.tokenFile, "token-file", "", "`file` with the bearer token that clients must send (default $"+tokenVariable+"); needed off loopback")
	flags.Var((*repeated)(&f.config.Hosts), "allow-host", "`name` by which clients reach the server; may be repeated")
	flags.Var((*repeated)(&f.config.Origins), "allow-origin", "`origin` of a web page that may call it; may be repeated")
	flags.Float64Var(&f.config.Rate, "rate", 0, "`requests` a second for each client (default 10)")
	flags.IntVar(&f.config.Burst, "burst", 0, "`requests` that a client may make at once (default 40)")
	flags.Int64Var(&f.config.MaxBodyBytes, "max-body", 0, "largest request, in `bytes` (default 2 MiB)")
	return f
}

// A site is where and to whom to serve.
type site struct {
	address *net.TCPAddr
	token   string
	config  mcpserver.HTTPConfig
}

// site validates the flags, before any data is loaded. It is nil without --http.
func (f *httpFlags) site() (*site, error) {
	c := f.config
	if f.address == "" {
		if f.tokenFile != "" || len(c.Hosts)+len(c.Origins) > 0 || c.Rate != 0 || c.Burst != 0 || c.MaxBodyBytes != 0 {
			return nil, errors.New("--token-file, --allow-host, --allow-origin, --rate, --burst and --max-body need --http")
		}
		return nil, nil
	}
	token, err := readSecret(f.tokenFile, tokenVariable)
	if err != nil {
		return nil, err
	}
	host, address, err := resolveListener(f.address)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--http takes a port or HOST:PORT: %w", err)
	case token == "" && (!address.IP.IsLoopback() || len(c.Hosts) > 0):
		return nil, errors.New("to be reached from other machines it needs a token: set " + tokenVariable + " or give --token-file")
	case token != "" && len(token) < minTokenBytes:
		return nil, fmt.Errorf("the token is shorter than %d bytes", minTokenBytes)
	case address.IP.IsUnspecified() && len(c.Hosts) == 0:
		return nil, errors.New("give --allow-host with the name or address by which clients reach it")
	case token != "" && !address.IP.IsUnspecified():
		c.Hosts = append(c.Hosts, host)
	}
	return &site{address, token, c}, nil
}

// resolveListener reads "8080" and ":8080" as loopback, where Go would listen everywhere.
func resolveListener(given string) (host string, address *net.TCPAddr, err error) {
	if !strings.Contains(given, ":") {
		given = ":" + given
	}
	host, port, err := net.SplitHostPort(given)
	if err != nil {
		return "", nil, err
	}
	host = cmp.Or(host, "127.0.0.1")
	address, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(host, port))
	return host, address, err
}

// configFor makes every client that has the token the one viewer.
func (s *site) configFor(req readback.Request) mcpserver.HTTPConfig {
	config := s.config
	if s.token != "" || req.Viewer.ID != "" {
		config.Authenticate = func(r *http.Request) (readback.Request, error) { return req, s.checkToken(r) }
	}
	return config
}

func (s *site) serveMCP(ctx context.Context, server *mcpserver.Server, req readback.Request, messages io.Writer) error {
	handler, err := server.Handler(s.configFor(req))
	if err != nil {
		return err
	}
	return s.serve(ctx, "MCP", handler, messages, "/mcp")
}

// serve mounts the handler at each path, and announces the first.
func (s *site) serve(ctx context.Context, protocol string, handler http.Handler, messages io.Writer, paths ...string) error {
	listener, err := net.ListenTCP("tcp", s.address)
	if err != nil {
		return err
	}
	fmt.Fprintf(messages, "Serving %s at http://%s%s\n", protocol, listener.Addr(), paths[0])
	if !s.address.IP.IsLoopback() {
		fmt.Fprintln(messages, "warning: the token and the data travel in the clear; put a TLS proxy in front")
	}
	mux := http.NewServeMux()
	for _, path := range paths {
		mux.Handle(path, handler)
	}
	web := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if web.Shutdown(grace) != nil {
		return web.Close()
	}
	return nil
}

// checkToken compares digests, so that timing tells nothing of the token or its
// length. With no token the site is on loopback, and anyone there may call.
func (s *site) checkToken(r *http.Request) error {
	scheme, sent, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	want, got := sha256.Sum256([]byte(s.token)), sha256.Sum256([]byte(sent))
	if s.token == "" || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(want[:], got[:]) == 1 {
		return nil
	}
	return errors.New("wrong token")
}
