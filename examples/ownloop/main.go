// Ownloop is a small multi-tenant chat service with verified numbers. It has a
// plain tool loop on an OpenAI-compatible API, and no framework.
//
//	export OPENAI_API_KEY=... OPENAI_MODEL=...  # and OPENAI_BASE_URL, for another provider
//	go run ./examples/ownloop
//	curl -N localhost:8080/ask -H 'Authorization: Bearer demo-alder' -d '{"question": "How much have we won?"}'
//
// OpenAI's reasoning models take tools on this API only with OPENAI_REASONING_EFFORT=none.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/sample"
	"github.com/readbackgo/readback-go/sqlguard"
)

// clientTimeout is how long a client has to send its request, and to take each event.
const clientTimeout = 10 * time.Second

// viewers stands in for your authentication.
var viewers = map[string]readback.Viewer{
	"Bearer demo-alder": {ID: "ana", Kind: "customer", Tenant: "alder"},
	"Bearer demo-birch": {ID: "ben", Kind: "customer", Tenant: "birch"},
}

// Whatever SQL the model writes, a customer sees only their own tenant's rows.
const scopes = `
version: 1
scopes:
  - {table: deals, viewer: customer, where: "tenant = :viewer.tenant"}
  - {table: reps, viewer: customer, where: "tenant = :viewer.tenant"}
`

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "address to listen on")
	flag.Parse()
	if err := run(*addr); !errors.Is(err, http.ErrServerClosed) {
		log.Fatal(err)
	}
}

func run(addr string) error {
	llm := model{
		baseURL: cmp.Or(os.Getenv("OPENAI_BASE_URL"), "https://api.openai.com/v1"),
		key:     os.Getenv("OPENAI_API_KEY"),
		name:    os.Getenv("OPENAI_MODEL"),
		effort:  os.Getenv("OPENAI_REASONING_EFFORT"),
		timeout: 2 * time.Minute,
	}
	if llm.name == "" {
		return errors.New("set OPENAI_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	db, err := sample.Open(ctx) // or sqlite.Open, or another engine
	if err != nil {
		return err
	}
	defer db.Close()
	handler, err := newService(db, llm)
	if err != nil {
		return err
	}
	server := newServer(addr, handler)
	context.AfterFunc(ctx, func() { server.Close() })
	log.Printf("listening on %s", addr)
	return server.ListenAndServe()
}

// newServer has no WriteTimeout, which would cut a long answer short: each event has its own.
func newServer(addr string, handler http.Handler) *http.Server {
	return &http.Server{Addr: addr, Handler: handler, ReadTimeout: clientTimeout}
}

func newService(db sqlguard.Engine, llm model) (http.Handler, error) {
	spec, err := catalog.Parse([]byte(scopes))
	if err != nil {
		return nil, err
	}
	gate, err := readback.New(readback.Config{Warehouse: db, Catalog: spec})
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("POST /ask", service{gate, llm})
	return mux, nil
}

type service struct {
	gate *readback.Gate
	llm  model
}

// ServeHTTP streams one answer as server-sent events.
func (s service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	viewer, known := viewers[r.Header.Get("Authorization")]
	if !known {
		http.Error(w, "unknown token", http.StatusUnauthorized)
		return
	}
	var body struct{ Question string }
	if json.NewDecoder(http.MaxBytesReader(w, r.Body, 64<<10)).Decode(&body) != nil || body.Question == "" {
		http.Error(w, `send {"question": "..."}`, http.StatusBadRequest)
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	request := readback.Request{Question: body.Question, Viewer: viewer}
	for update, err := range s.gate.Stream(r.Context(), request, s.llm.agent()) {
		if err != nil {
			log.Printf("answering: %v", err)
			_ = send(w, "error", "The assistant is not available.") // the last write either way
			return
		}
		// Lean keeps the SQL and the scope rules from the browser.
		if send(w, string(update.Kind), update.Lean()) != nil {
			return // the client left, and leaving the loop cancels the work
		}
	}
}

func send(w http.ResponseWriter, event string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	response := http.NewResponseController(w)
	_ = response.SetWriteDeadline(time.Now().Add(clientTimeout)) // not every writer has one
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, data)
	return response.Flush()
}
