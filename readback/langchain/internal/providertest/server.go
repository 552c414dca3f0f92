// Package providertest plays scripted replies to the real OpenAI and Anthropic
// clients, from loopback servers that refuse what the providers would refuse.
package providertest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/tmc/langchaingo/llms"
)

// object is JSON at the boundary.
type object = map[string]any

// A Call is a tool call, with its arguments as JSON.
type Call struct{ Name, Arguments string }

// A Reply is the answer to one request.
type Reply struct {
	Thinking, Text string
	Calls          []Call
	// Status, if set, is an HTTP error instead.
	Status int
	// AtLimit ends the reply at the token limit, and Dropped ends a stream with no closing events.
	AtLimit, Dropped bool
	// Reason, if set, is the stop reason. UsageInChoice sends OpenAI's usage chunk with an empty choice, as some servers do.
	Reason        string
	UsageInChoice bool
	// Pause, if set, holds a stream after its text until it is closed or the client leaves.
	Pause chan struct{}
}

// A Request is what a client sent, in a form common to both providers.
type Request struct {
	Body, System string
	Stream       bool
	Tools        []string
	// Said is each user and assistant text, and Results each tool result.
	Said, Results []string
}

// A Provider is a wire format and its client.
type Provider struct {
	Name   string
	client func(url string, c *http.Client) (llms.Model, error)
	read   func(body []byte) (Request, error)
	whole  func(r Reply, ids string) object
	stream func(r Reply, ids string, send func(event string, data any), pause func())
}

// Each runs a test against both providers.
func Each(t *testing.T, test func(*testing.T, Provider)) {
	for _, p := range []Provider{OpenAI, Anthropic} {
		t.Run(p.Name, func(t *testing.T) { test(t, p) })
	}
}

// A Server gives its replies in order, and then repeats the last.
type Server struct {
	// Model is the real client, pointed at the server.
	Model llms.Model

	t        *testing.T
	provider Provider
	replies  []Reply
	mu       sync.Mutex
	requests []Request
}

// Serve starts a server that lasts as long as the test.
func (p Provider) Serve(t *testing.T, replies ...Reply) *Server {
	t.Helper()
	s := &Server{t: t, provider: p, replies: replies}
	listener := httptest.NewServer(http.HandlerFunc(s.handle))
	t.Cleanup(listener.Close)
	var err error
	if s.Model, err = p.client(listener.URL, listener.Client()); err != nil {
		t.Fatal(err)
	}
	return s
}

// Requests lists those so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body fails to parse
	request, err := s.provider.read(body)
	request.Body = string(body)
	s.mu.Lock()
	n := len(s.requests)
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	reply, ids := s.replies[min(n, len(s.replies)-1)], fmt.Sprintf("call_%d_", n)
	if err != nil {
		s.t.Errorf("%s would refuse request %d: %v\n%s", s.provider.Name, n, err, body)
		reply.Status = http.StatusBadRequest
	}
	switch {
	case reply.Status != 0:
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, marshal(object{"type": "error", "error": object{"type": "api_error", "message": http.StatusText(reply.Status)}}))
	case request.Stream:
		s.stream(w, r, reply, ids)
	default:
		fmt.Fprint(w, marshal(s.provider.whole(reply, ids)))
	}
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request, reply Reply, ids string) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(event string, data any) {
		if event != "" {
			fmt.Fprintf(w, "event: %s\n", event)
		}
		fmt.Fprintf(w, "data: %s\n\n", marshal(data))
		_ = http.NewResponseController(w).Flush() // a client that left needs no more
	}
	s.provider.stream(reply, ids, send, func() {
		if reply.Pause != nil {
			select {
			case <-reply.Pause:
			case <-r.Context().Done():
			}
		}
	})
}

func marshal(data any) string {
	if text, ok := data.(string); ok {
		return text
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		panic(err) // a script's arguments are not JSON
	}
	return string(encoded)
}

// pieces splits text so that numbers and JSON fall across chunks.
func pieces(text string) []string {
	var list []string
	for piece := range slices.Chunk([]rune(text), 3) {
		list = append(list, string(piece))
	}
	return list
}

func (r Reply) stopReason(ended, called, limited string) string {
	switch {
	case r.Reason != "":
		return r.Reason
	case r.AtLimit:
		return limited
	case len(r.Calls) > 0:
		return called
	}
	return ended
}
