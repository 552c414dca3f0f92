package walkthrough

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/readback/internal/modeltest"
)

const address = "127.0.0.1:8080"

func TestTheChatServesWhatThePageShows(t *testing.T) {
	if testing.Short() {
		t.Skip("it links two programs")
	}
	files, shown := blocks(t, "go", 3), blocks(t, "json", 1)[0]
	server, scriptedAgent, realAgent := files[0], files[1], files[2]

	t.Run("scripted", func(t *testing.T) {
		chat := start(t, server, scriptedAgent)
		expectUpdates(t, ask(t, chat, "alder"), shown)
		expectUpdates(t, ask(t, chat, "birch"), `{"kind":"end","answer":{"text":"You have 240 deals."}}`)
		expectUpdates(t, ask(t, chat, ""), `{"kind":"end","answer":{"text":"I cannot read your deals."}}`)
	})
	t.Run("OpenAI", func(t *testing.T) {
		model := modeltest.Serve(modeltest.Query("SELECT count(*) AS deals FROM deals"), modeltest.Reply{Text: "You have 241 deals."})
		defer model.Close()
		chat := start(t, server, realAgent, "OPENAI_BASE_URL="+model.URL, "OPENAI_API_KEY=none", "OPENAI_MODEL=scripted")
		expectUpdates(t, ask(t, chat, "alder"), `{"kind":"end","answer":{"outcome":"verified","text":"You have 241 deals."}}`)
	})
}

// blocks returns the page's fenced blocks in one language.
func blocks(t *testing.T, language string, want int) (found []string) {
	t.Helper()
	page, err := os.ReadFile("../../../docs/walkthrough.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		found = append(found, block[1])
	}
	if len(found) != want {
		t.Fatalf("the page has %d blocks of %s, want %d", len(found), language, want)
	}
	return found
}

// start builds and runs the chat on a free port, and returns its address once it listens.
func start(t *testing.T, server, agent string, environment ...string) string {
	t.Helper()
	if !strings.Contains(server, address) {
		t.Fatalf("the server no longer listens on %s", address)
	}
	folder, free := t.TempDir(), freeAddress(t)
	program := filepath.Join(folder, "chat")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", program)
	for name, source := range map[string]string{"main.go": strings.Replace(server, address, free, 1), "agent.go": agent} {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		build.Args = append(build.Args, path)
	}
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	chat := exec.CommandContext(t.Context(), program)
	chat.Env = append([]string{"TMPDIR=" + folder}, environment...)
	chat.Stderr = t.Output()
	if err := chat.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = chat.Wait() }) // the test's context has killed it
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", free); err == nil {
			conn.Close()
			return free
		}
	}
	t.Fatal("the chat does not listen")
	return ""
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func ask(t *testing.T, chat, tenant string) string {
	t.Helper()
	response, err := http.PostForm("http://"+chat+"/ask", url.Values{"tenant": {tenant}, "q": {"How many deals do we have?"}})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

// expectUpdates checks that the wanted lines were served, in order. They may leave out lines and keys.
func expectUpdates(t *testing.T, served, wanted string) {
	t.Helper()
	rest := slices.Collect(strings.Lines(served))
	for want := range strings.Lines(wanted) {
		at := slices.IndexFunc(rest, func(line string) bool { return includes(decode(t, line), decode(t, want)) })
		if at < 0 {
			t.Fatalf("want, in its turn,\n%s\namong\n%s", want, served)
		}
		rest = rest[at+1:]
	}
}

func decode(t *testing.T, line string) (value any) {
	t.Helper()
	if err := json.Unmarshal([]byte(line), &value); err != nil {
		t.Fatalf("%q: %v", line, err)
	}
	return value
}

// includes reports whether two JSON values are equal but for keys that only whole has.
func includes(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		object, _ := whole.(map[string]any)
		for key, value := range part {
			if !includes(object[key], value) {
				return false
			}
		}
		return true
	case []any:
		list, _ := whole.([]any)
		return slices.EqualFunc(list, part, includes)
	}
	return whole == part
}
