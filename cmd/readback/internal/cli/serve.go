package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
	"github.com/readbackgo/readback-go/readback/mcpserver"
	"github.com/readbackgo/readback-go/sqlguard"
)

const keyVariable = "READBACK_KEY"

func init() {
	register(command{
		name:    "serve",
		summary: "Serve the tools over MCP, or a gated agent over A2A",
		example: "readback serve --data sales.db --http :8080",
		setup:   setupServe,
	})
}

type serveFlags struct {
	source       *source.Flags
	viewer       string
	policy       readback.Policy
	calendar     readback.Calendar
	measuresOnly bool
	keyFile      string
	handleLife   time.Duration
	log          string
	http         *httpFlags
	a2a          *a2aFlags
}

func setupServe(flags *flag.FlagSet) action {
	f := &serveFlags{source: source.Declare(flags), http: declareHTTP(flags), a2a: declareA2A(flags)}
	flags.StringVar(&f.viewer, "viewer", "", viewerUsage+" to every client")
	flags.StringVar(&f.policy.Locale, "locale", "", localeUsage)
	declareCalendar(flags, &f.calendar)
	flags.BoolVar(&f.policy.Strict, "strict", false, strictUsage)
	flags.BoolVar(&f.measuresOnly, "measures-only", false, "offer the catalog's measures, and no free SQL")
	flags.StringVar(&f.keyFile, "key-file", "", "`file` with the key that replicas share, of 32 bytes or more (default $"+keyVariable+", or a random one)")
	flags.DurationVar(&f.handleLife, "handle-life", time.Hour, "how long a result's handle holds")
	flags.StringVar(&f.log, "log", "", "keep each draft that is judged in this answer log: a SQLite `file` or a postgres:// URL")
	return f.run
}

func (f *serveFlags) run(ctx context.Context, std Streams, _ []string) error {
	if f.handleLife <= 0 {
		return errors.New("--handle-life must be above zero")
	}
	key, err := readSecret(f.keyFile, keyVariable)
	if err != nil {
		return err
	}
	site, err := f.http.site()
	if err != nil {
		return err
	}
	agents, err := f.a2a.agents(site, std.Err)
	if err != nil {
		return err
	}
	w, err := f.source.OpenOrSample(ctx, std.Err)
	if err != nil {
		return err
	}
	defer w.Close()
	config := readback.Config{Warehouse: w.Engine, Catalog: w.Catalog, Policy: f.policy, Calendar: f.calendar, MeasuresOnly: f.measuresOnly}
	if f.log != "" {
		log, closer, err := openLog(ctx, f.log)
		if err != nil {
			return err
		}
		defer closer.Close()
		config.OnAnswer = recordAloud(log, std.Err)
	}
	gate, req, err := f.newGate(ctx, w, config)
	if err != nil {
		return err
	}
	if f.a2a.on {
		return site.serveA2A(ctx, gate, agents, req, std.Err)
	}
	server, err := mcpserver.New(mcpserver.Config{Gate: gate, Key: []byte(key), HandleLife: f.handleLife})
	if err != nil {
		return err
	}
	if site != nil {
		return site.serveMCP(ctx, server, req, std.Err)
	}
	fmt.Fprintln(std.Err, "Serving MCP on standard input and output.")
	if err := server.Serve(ctx, req, std.In, std.Out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// recordAloud tells the operator of a failure, since the client is not told why.
func recordAloud(log *answerlog.Log, stderr io.Writer) func(context.Context, readback.Answer) error {
	return func(ctx context.Context, answer readback.Answer) error {
		err := log.Record(ctx, answer)
		if err != nil {
			fmt.Fprintln(stderr, err)
		}
		return err
	}
}

func (f *serveFlags) newGate(ctx context.Context, w *source.Warehouse, config readback.Config) (*readback.Gate, readback.Request, error) {
	var req readback.Request
	gate, err := readback.New(config)
	if err != nil {
		return nil, req, err
	}
	if req.Viewer, err = w.Viewer(f.viewer); err != nil {
		return nil, req, err
	}
	if _, err := gate.Begin(ctx, req); err != nil {
		return nil, req, err
	}
	isFor := func(s sqlguard.Scope) bool { return s.Viewer == req.Viewer.Kind }
	if w.Catalog != nil && len(w.Catalog.Scopes) > 0 && !slices.ContainsFunc(w.Catalog.Scopes, isFor) {
		return nil, req, errors.New("the catalog has scopes: give a --viewer that one of them is for")
	}
	return gate, req, nil
}

// readSecret reads a file or else the environment. A flag's value would show in the list of processes.
func readSecret(file, variable string) (string, error) {
	if file == "" {
		return strings.TrimSpace(os.Getenv(variable)), nil
	}
	text, err := readTextFile(file)
	if err != nil {
		return "", err
	}
	secret := strings.TrimSpace(strings.TrimPrefix(text, utf8BOM))
	if secret == "" {
		return "", fmt.Errorf("%s is empty", file)
	}
	return secret, nil
}
