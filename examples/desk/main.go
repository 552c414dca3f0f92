// Desk is a web chat in which every number opens its receipt.
//
//	go run ./examples/desk
//
// With no key it answers from the catalog's measures. With OPENAI_API_KEY,
// OPENAI_BASE_URL or ANTHROPIC_API_KEY a model answers first. See docs/desk.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/readbackgo/readback-go/readback/answerlog"
)

type options struct {
	addr, log, data, catalog, model string
	patience                        time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.addr, "addr", "127.0.0.1:8080", "`address` to listen on")
	flag.StringVar(&o.log, "log", "answers.db", "SQLite `file` that keeps the history")
	flag.StringVar(&o.data, "data", "", "SQLite `file` to answer from (default: the sample)")
	flag.StringVar(&o.catalog, "catalog", "", "catalog `file` that describes -data, and lists its viewers")
	flag.StringVar(&o.model, "model", "", "`name` of the model (default: $OPENAI_MODEL or $ANTHROPIC_MODEL)")
	flag.DurationVar(&o.patience, "patience", defaultPatience, "how long the model may be silent before the catalog answers")
	flag.Parse()
	if flag.NArg() > 0 || o.patience <= 0 {
		flag.Usage()
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "desk:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	model, err := modelFrom(os.Getenv, o.model, o.patience)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", o.addr)
	if err != nil {
		return fmt.Errorf("%w; choose another with -addr", err)
	}
	defer listener.Close()
	data, err := openData(ctx, o.data, o.catalog)
	if err != nil {
		return err
	}
	defer data.engine.Close()
	log, err := answerlog.Open(ctx, o.log)
	if err != nil {
		return err
	}
	defer log.Close()
	d, err := newDesk(data, log, model, slog.Default())
	if err != nil {
		return err
	}

	handler := d.handler()
	if addr, ok := listener.Addr().(*net.TCPAddr); ok && addr.IP.IsLoopback() {
		handler = loopbackOnly(handler)
	} else {
		slog.Warn("the desk has no sign-in: whoever reaches this address can be any viewer")
	}
	fmt.Printf("The desk is at http://%s, and keeps its history in %s.\n", listener.Addr(), o.log)
	return serve(ctx, listener, handler)
}

// serve returns once ctx has ended, and with it every request.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
