package cli

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"

	"github.com/readbackgo/readback-go/readback/readbacktest"
)

// askOverA2A finds the agent by its card, and gives its reply's text.
func askOverA2A(t *testing.T, url, token, question string) (string, error) {
	card, err := agentcard.DefaultResolver.Resolve(t.Context(), strings.TrimSuffix(url, "/a2a"))
	if err != nil {
		t.Fatal(err)
	}
	client, err := a2aclient.NewFromCard(t.Context(), card, a2aclient.WithJSONRPCTransport(&http.Client{Transport: bearer(token)}))
	if err != nil {
		t.Fatal(err)
	}
	reply, err := client.SendMessage(t.Context(), &a2a.SendMessageRequest{Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(question))})
	if err != nil {
		return "", err
	}
	return reply.(*a2a.Message).Parts[0].Text(), nil
}

func TestServeAnswersOverA2A(t *testing.T) {
	const question = "What is quota attainment by segment?"
	url := serveHTTP(t, "--a2a", "--token-file", serveFile(t, serveToken))
	if text, err := askOverA2A(t, url, serveToken, question); !strings.Contains(text, "SMB: 103.6%") {
		t.Errorf("%q, %v", text, err)
	}
	if text, err := askOverA2A(t, url, "wrong", question); err == nil {
		t.Errorf("with a wrong token: %q", text)
	}
	if _, err := callOnce(t, withToken(strings.TrimSuffix(url, "a2a")+"mcp", serveToken), "warehouses", nil); err == nil {
		t.Error("the tools are served too")
	}
}

func TestServeGatesAModelOverA2A(t *testing.T) {
	t.Setenv(tokenVariable, "")
	t.Setenv("OPENAI_API_KEY", "")
	model := httptest.NewServer(readbacktest.Model{
		Calls: []readbacktest.Call{readbacktest.SQL("SELECT count(DISTINCT tenant) AS tenants FROM reps")}, Text: "There are 3 tenants.",
	}.Force(readbacktest.InventFigure))
	defer model.Close()
	url := serveHTTP(t, "--a2a", "--model=scripted", "--base-url", model.URL)
	if text, err := askOverA2A(t, url, "", "How many tenants are there?"); text != "There are 3 tenants." {
		t.Errorf("%q, %v", text, err)
	}
}
