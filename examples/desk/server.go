package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
)

//go:embed web
var embedded embed.FS

const (
	maxBodyBytes   = 256 << 10
	requestTimeout = 3 * time.Minute

	contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types answer"
)

type desk struct {
	data
	gate   *readback.Gate
	log    *answerlog.Log
	model  model
	logger *slog.Logger
}

func newDesk(d data, log *answerlog.Log, m model, logger *slog.Logger) (*desk, error) {
	gate, err := readback.New(readback.Config{Warehouse: d.engine, Catalog: d.catalog, OnAnswer: log.Record})
	return &desk{d, gate, log, m, logger}, err
}

func (d *desk) handler() http.Handler {
	web, _ := fs.Sub(embedded, "web") // fails only for a malformed name
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(web))
	mux.HandleFunc("GET /api/setup", d.setup)
	mux.Handle("POST /api/ask", d.route(d.ask))
	mux.Handle("POST /api/check", d.route(d.checkDraft))
	mux.Handle("GET /api/history", d.route(d.history))
	mux.Handle("GET /api/history/{key}", d.route(d.reopen))
	protected := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		protected.ServeHTTP(w, r)
	})
}

// loopbackOnly stops a web page from reaching the desk under a name of its own that resolves to loopback.
func loopbackOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		if addr, _ := netip.ParseAddr(host); host != "localhost" && !addr.IsLoopback() {
			http.Error(w, "Open the desk at localhost.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// A problem is an error whose message is fit for the page.
type problem struct {
	status  int
	message string
}

func (p problem) Error() string { return p.message }

// viewerOf believes the page, since the switch is a demonstration. A real
// service takes the viewer from its own authentication.
func (d *desk) viewerOf(r *http.Request) (readback.Viewer, error) {
	i := slices.IndexFunc(d.viewers, func(p persona) bool { return p.ID == r.URL.Query().Get("viewer") })
	if i < 0 {
		return readback.Viewer{}, problem{http.StatusForbidden, "The desk has no such viewer. Reload the page."}
	}
	return d.viewers[i].viewer, nil
}

func (d *desk) route(handle func(http.ResponseWriter, *http.Request, readback.Viewer) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		viewer, err := d.viewerOf(r)
		if err == nil {
			err = handle(w, r.WithContext(ctx), viewer)
		}
		if err != nil {
			p := d.explain(err)
			writeJSON(w, p.status, event{Kind: "error", Message: p.message})
		}
	})
}

// explain keeps the details of an unexpected error for the operator.
func (d *desk) explain(err error) problem {
	if p, ok := errors.AsType[problem](err); ok {
		return p
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return problem{http.StatusGatewayTimeout, "That took too long."}
	}
	if !errors.Is(err, context.Canceled) {
		d.logger.Error("request failed", "error", err)
	}
	return problem{http.StatusInternalServerError, "The desk could not finish that. Its terminal has the reason."}
}

func readJSON(r *http.Request, into any) error {
	err := json.NewDecoder(r.Body).Decode(into)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return problem{http.StatusRequestEntityTooLarge, "That text is too long."}
	} else if err != nil {
		return problem{http.StatusBadRequest, "The request is malformed."}
	}
	return nil
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v) // fails only if the browser has gone
}

func (d *desk) setup(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, struct {
		Description string    `json:"description"`
		Model       string    `json:"model"`
		Viewers     []persona `json:"viewers"`
		starter
	}{d.catalog.Description, d.model.Name, d.viewers, d.starter})
}
