package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	serveToken   = "a-token-for-these-tests"
	serveCatalog = `version: 1
scopes: [{table: reps, viewer: member, where: "tenant = :viewer.tenant"}]
viewers: [{id: ann, kind: member, tenant: alder}, {id: bo, kind: member, tenant: birch}]
`
)

func serveFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// startServe runs the command until the test ends, and then expects a clean exit.
func startServe(t *testing.T, std Streams, exited func(), args ...string) {
	ctx, stop := context.WithCancel(context.Background())
	status := make(chan int, 1)
	go func() {
		defer exited()
		status <- Run(ctx, append([]string{"serve"}, args...), std)
	}()
	t.Cleanup(func() {
		stop()
		if got := <-status; got != exitPassed {
			t.Errorf("serve %v: status %d", args, got)
		}
	})
}

func serveStreams(t *testing.T, args ...string) mcp.Transport {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	startServe(t, Streams{In: in, Out: out, Err: io.Discard}, func() { in.Close(); out.Close() }, args...)
	return &mcp.IOTransport{Reader: fromServer, Writer: toServer}
}

// serveHTTP returns the URL that the command prints.
func serveHTTP(t *testing.T, args ...string) string {
	messages, stderr := io.Pipe()
	startServe(t, Streams{Err: stderr}, func() { stderr.Close() }, append(args, "--http", ":0")...)
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		if _, url, ok := strings.Cut(lines.Text(), " at "); ok && strings.HasPrefix(url, "http://127.0.0.1:") {
			messages.Close()
			return url
		}
		t.Log(lines.Text())
	}
	t.Fatal("it did not listen on loopback")
	return ""
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func withToken(url, token string) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer(token)}}
}

// callOnce connects, and gives one tool's output.
func callOnce(t *testing.T, transport mcp.Transport, tool string, arguments map[string]any) (map[string]any, error) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return nil, err
	}
	return result.StructuredContent.(map[string]any), nil
}

func TestServeSharesHandlesBetweenReplicas(t *testing.T) {
	key := strings.Repeat("k", 32)
	catalog := "--catalog=" + serveFile(t, serveCatalog)
	t.Setenv(keyVariable, key)
	t.Setenv(tokenVariable, "")
	out, err := callOnce(t, serveStreams(t, catalog, "--viewer=ann"), "run_sql", map[string]any{"sql": "SELECT count(DISTINCT tenant) AS tenants FROM reps"})
	if err != nil {
		t.Fatal(err)
	}
	draft := map[string]any{"draft": "There is 1 tenant.", "handles": []any{out["results"].([]any)[0].(map[string]any)["handle"]}}

	t.Setenv(keyVariable, "")
	keyFile := "--key-file=" + serveFile(t, key+"\r\n")
	replica := serveHTTP(t, catalog, "--viewer=ann", keyFile, "--token-file", serveFile(t, serveToken+"\n"))
	if out, err := callOnce(t, withToken(replica, serveToken), "readback", draft); out["verdict"] != "pass" {
		t.Errorf("the same key and viewer: %v, %v", out, err)
	}
	for _, token := range []string{"", serveToken + "x"} {
		if _, err := callOnce(t, withToken(replica, token), "readback", draft); err == nil {
			t.Errorf("the token %q was admitted", token)
		}
	}
	for _, args := range [][]string{{catalog, "--viewer=bo", keyFile}, {catalog, "--viewer=ann"}} {
		if out, err := callOnce(t, withToken(serveHTTP(t, args...), ""), "readback", draft); out["code"] != "bad_handle" {
			t.Errorf("%v: %v, %v", args, out, err)
		}
	}
}

func TestServeEndsWithItsInput(t *testing.T) {
	if got := invoke(t, "", "serve"); got.status != exitPassed || got.out != "" {
		t.Errorf("%+v", got)
	}
}

func TestServeRefusesWrongFlags(t *testing.T) {
	t.Setenv(keyVariable, "")
	t.Setenv(tokenVariable, "")
	for want, args := range map[string][]string{
		"needs a token":       {"--http=:0", "--allow-host=mcp.example"},
		"shorter than 16":     {"--http=:0", "--token-file", serveFile(t, "secret")},
		"is empty":            {"--http=:0", "--token-file", serveFile(t, "\n")},
		"shorter than 32":     {"--key-file", serveFile(t, "secret")},
		"--a2a needs --http":  {"--a2a"},
		"need --a2a":          {"--model=any"},
		"need --http":         {"--rate=5"},
		"a port or HOST:PORT": {"--http=99999"},
		"cannot be negative":  {"--http=:0", "--rate=-1"},
		"give a --viewer":     {"--catalog", serveFile(t, serveCatalog)},
		`no viewer "cy"`:      {"--viewer=cy"},
		"takes no arguments":  {"sales.db"},
		"must be above zero":  {"--handle-life=0s"},
		"without scheme":      {"--http=:0", "--allow-host=https://mcp.example", "--token-file", serveFile(t, serveToken)},
	} {
		got := invoke(t, "", append([]string{"serve"}, args...)...)
		if got.expect(t, exitUsage, want); strings.Contains(got.err, "secret") {
			t.Errorf("the message has the secret: %s", got.err)
		}
	}
}

// The flags are judged without listening.
func TestServeOffLoopbackNeedsAToken(t *testing.T) {
	for _, c := range []struct {
		address, token string
		hosts          []string
		ok             bool
	}{
		{"8080", "", nil, true},
		{"[::1]:8080", "", nil, true},
		{"0.0.0.0:8080", "", nil, false},
		{"[::]:8080", "", nil, false},
		{"192.0.2.1:8080", "", nil, false},
		{"192.0.2.1:8080", serveToken, nil, true},
		{"0.0.0.0:8080", serveToken, nil, false},
		{"0.0.0.0:8080", serveToken, []string{"mcp.example"}, true},
	} {
		t.Setenv(tokenVariable, c.token)
		f := httpFlags{address: c.address}
		f.config.Hosts = c.hosts
		if _, err := f.site(); (err == nil) != c.ok {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestServeKeepsDraftsInTheLog(t *testing.T) {
	log := filepath.Join(t.TempDir(), "answers.db")
	if _, err := callOnce(t, serveStreams(t, "--log", log), "readback", map[string]any{"draft": "There are 987 reps."}); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	status := Run(t.Context(), []string{"log", "export", "--log", log}, Streams{Out: &out, Err: &out})
	if status != exitPassed || !strings.Contains(out.String(), `"rejected":[[{"text":"987"`) {
		t.Errorf("status %d: %s", status, &out)
	}
}
