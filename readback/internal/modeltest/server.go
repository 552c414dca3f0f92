// Package modeltest serves scripted replies in the wire formats of three APIs.
// Like the real servers, it answers 400 to a request that breaks the API's rules.
package modeltest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"sync"
	"time"
)

// Tokens is what the server charges for each reply.
const Tokens = 1000

// A Call is a tool call, with its arguments as written.
type Call struct{ Name, Arguments string }

// A Fault is a way for a reply to go wrong.
type Fault string

// The faults.
const (
	Refusal    Fault = "refusal"
	TokenLimit Fault = "token limit"
	OddReason  Fault = "unknown finish reason"
	Dropped    Fault = "dropped connection"
	RateLimit  Fault = "429"
	Mute       Fault = "no headers"
	Stall      Fault = "stalled body"
	Trickle    Fault = "endless body"
)

// A Reply is one message of the model. Each comes with signed reasoning.
type Reply struct {
	Text  string
	Calls []Call
	Fault Fault
	// OneIndex gives every streamed call the index zero, and NoUsage leaves out the count of tokens.
	OneIndex, NoUsage bool
}

// A Server gives its replies in order.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	replies  []Reply
	requests []string
	refusals []error
}

// Serve starts a server for all three APIs. The caller closes it.
func Serve(replies ...Reply) *Server {
	s := &Server{replies: replies}
	s.Server = httptest.NewServer(s)
	return s
}

// Requests lists the bodies received.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Refusals lists the rules that requests broke.
func (s *Server) Refusals() []error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refusals)
}

type object = map[string]any

// A format checks a request, and writes the reply to it: one body, or a stream's events.
type format func(body []byte, reply Reply) (events []object, streamed bool, err error)

var formats = map[string]format{"completions": chat, "responses": responses, "messages": messages}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body is refused below
	reply := s.next(body)
	events, streamed, err := formats[path.Base(r.URL.Path)](body, reply)
	w.Header().Set("Content-Type", "application/json")
	switch {
	case err != nil:
		s.mu.Lock()
		s.refusals = append(s.refusals, err)
		s.mu.Unlock()
		fail(w, http.StatusBadRequest, err.Error())
	case reply.Fault == RateLimit:
		fail(w, http.StatusTooManyRequests, "slow down, "+r.Header.Get("Authorization")+r.Header.Get("X-Api-Key"))
	case reply.Fault == Mute:
		<-r.Context().Done()
	case streamed:
		stream(w, r, events, reply.Fault)
	case reply.Fault == Dropped, reply.Fault == Stall, reply.Fault == Trickle:
		whole := encode(events[0])
		fmt.Fprint(w, whole[:len(whole)-1])
		hang(w, r, reply.Fault, " ")
	default:
		fmt.Fprint(w, encode(events[0]))
	}
}

func (s *Server) next(body []byte) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requests = append(s.requests, string(body)); len(s.requests) > len(s.replies) {
		return Reply{Fault: RateLimit}
	}
	return s.replies[len(s.requests)-1]
}

func fail(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	fmt.Fprint(w, encode(object{"type": "error", "error": object{"type": "invalid_request_error", "message": message}}))
}

// ending stands among a stream's events before those that finish it.
var ending object

func stream(w http.ResponseWriter, r *http.Request, events []object, fault Fault) {
	w.Header().Set("Content-Type", "text/event-stream")
	var last string
	for _, event := range events {
		if event == nil && slices.Contains([]Fault{Dropped, Stall, Trickle}, fault) {
			hang(w, r, fault, last)
			return
		}
		if event != nil {
			if last = "data: " + encode(event) + "\n\n"; event["type"] != nil {
				last = fmt.Sprint("event: ", event["type"], "\n", last)
			}
			fmt.Fprint(w, last)
		}
	}
	if events[0]["type"] == nil {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func hang(w http.ResponseWriter, r *http.Request, fault Fault, filler string) {
	for fault != Dropped && http.NewResponseController(w).Flush() == nil && r.Context().Err() == nil {
		if time.Sleep(5 * time.Millisecond); fault == Trickle {
			fmt.Fprint(w, filler)
		}
	}
}

func encode(value any) string {
	encoded, _ := json.Marshal(value) // plain values always marshal
	return string(encoded)
}

// sign binds reasoning to all that came before it.
func sign(prefix ...any) string { return fmt.Sprintf("sig%.8x", sha256.Sum256([]byte(encode(prefix)))) }

// halves splits a text as a stream might.
func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

// only fails if an object has a key that is not listed.
func only(o object, keys ...string) error {
	for key := range o {
		if !slices.Contains(keys, key) {
			return fmt.Errorf("unknown or unsupported parameter %q", key)
		}
	}
	return nil
}

func objects(list any) []object {
	items, _ := list.([]any)
	all := make([]object, len(items))
	for i, item := range items {
		all[i], _ = item.(object)
	}
	return all
}

// checkSchema applies the rules that the providers share.
func checkSchema(name, schema any) error {
	o, _ := schema.(object)
	if name == nil || o["type"] != "object" || slices.ContainsFunc([]string{"anyOf", "oneOf", "allOf"}, func(key string) bool { return o[key] != nil }) {
		return fmt.Errorf("the tool %v needs a name and the schema of a plain object", name)
	}
	return nil
}

// openCalls are the ids of calls that await their results.
type openCalls []any

func (o *openCalls) open(id any) error {
	if id == nil || id == "" || slices.Contains(*o, id) {
		return fmt.Errorf("the call id %q is missing or repeated", id)
	}
	*o = append(*o, id)
	return nil
}

func (o *openCalls) answer(id any) error {
	at := slices.Index(*o, id)
	if at < 0 {
		return fmt.Errorf("the result for %q follows no such call", id)
	}
	*o = slices.Delete(*o, at, at+1)
	return nil
}

func (o *openCalls) none() error {
	if len(*o) > 0 {
		return fmt.Errorf("the calls %q have no results", *o)
	}
	return nil
}
