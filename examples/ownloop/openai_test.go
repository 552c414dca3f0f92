package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readbackgo/readback-go/readback/readbacktest"
)

func events(choices ...string) string {
	return `data: {"choices":[` + strings.Join(choices, "]}\n\ndata: {\"choices\":[") + "]}\n\ndata: [DONE]\n\n"
}

func TestOnlyAFinishedReplyIsTaken(t *testing.T) {
	const text, stop = `{"delta":{"content":"$2"}}`, `{"finish_reason":"stop"}`
	for _, last := range []string{
		`{"finish_reason":"length"}`, `{"finish_reason":"error"}`, `{"finish_reason":"model_length"}`, `{"finish_reason":"abort"}`,
		`{"delta":{"refusal":"No."}}`, `{"delta":{"content":[".05M"]}}`, `],"error":[1`,
	} {
		if reply, err := readReply(strings.NewReader(events(text, last, stop)), io.Discard); err == nil {
			t.Errorf("after %s: %+v", last, reply)
		}
	}
	if reply, err := readReply(strings.NewReader(events(text, "", stop)), io.Discard); err != nil || reply.Content != "$2" {
		t.Errorf("%+v, %v", reply, err)
	}
}

func TestCallsAndSignaturesGoBackThroughARepair(t *testing.T) {
	call := func(id string) string {
		return `{"delta":{"tool_calls":[{"id":"` + id + `","function":{"name":"warehouses","arguments":"{"},"extra_content":"signed-` + id + `"}]}}`
	}
	const rest, stop = `{"delta":{"tool_calls":[{"function":{"arguments":"}"}}]}}`, `{"finish_reason":"stop"}`
	replies := make(chan string, 3)
	replies <- events(`{"delta":{"reasoning_content":"Hmm."}}`, call("a"), rest, call("b"), rest, stop)
	replies <- events(`{"delta":{"content":"We won $`+readbacktest.Invented+`."}}`, stop)
	replies <- events(`{"delta":{"content":"I cannot say."}}`, stop)
	sent := make(chan []byte, 3)
	_, shown := ask(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- body
		fmt.Fprint(w, <-replies)
	}), "demo-alder", question)
	if outcome, _ := ending(t, shown); outcome != "repaired" {
		t.Fatal(shown)
	}
	_, _, last := <-sent, <-sent, string(<-sent)
	for _, want := range []string{`"Hmm."`, `"{}"},"extra_content":"signed-a"`, `"{}"},"extra_content":"signed-b"`, `"tool_call_id":"b"`, "was not shown"} {
		if !strings.Contains(last, want) {
			t.Errorf("want %s in %s", want, last)
		}
	}
}

func TestAStalledProviderIsGivenUp(t *testing.T) {
	for _, sendsHeaders := range []bool{false, true} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, _ = io.Copy(io.Discard, r.Body); sendsHeaders {
				_ = http.NewResponseController(w).Flush()
			}
			<-r.Context().Done()
		}))
		_, err := model{baseURL: server.URL, timeout: 50 * time.Millisecond}.complete(t.Context(), nil, nil, io.Discard)
		if server.Close(); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	}
}

// pipes is a listener in memory, on which a test can skip time.
type pipes chan net.Conn

func (p pipes) Close() error { close(p); return nil }
func (pipes) Addr() net.Addr { return nil }
func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func TestAStalledRequestIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, conn := net.Pipe()
		defer client.Close()
		listener, server := make(pipes, 1), newServer("", service{})
		listener <- conn
		go func() { _ = server.Serve(listener) }()
		defer server.Close()
		_ = client.SetDeadline(time.Now().Add(time.Minute))
		fmt.Fprint(client, "POST /ask HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer demo-alder\r\nContent-Length: 99\r\n\r\n{")
		if response, err := io.ReadAll(client); err != nil || !strings.HasPrefix(string(response), "HTTP/1.1 400") {
			t.Errorf("%s, %v", response, err)
		}
	})
}
