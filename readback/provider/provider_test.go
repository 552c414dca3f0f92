package provider_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback/provider"
)

func environment(settings string) func(string) string {
	variables := map[string]string{}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		variables[name] = value
	}
	return func(name string) string { return variables[name] }
}

// A note is a transport that keeps a request, and sends nothing.
type note struct{ strings.Builder }

func (n *note) RoundTrip(r *http.Request) (*http.Response, error) {
	n.WriteString(r.URL.String() + " " + r.Header.Get("Authorization") + " ")
	_, err := io.Copy(n, r.Body)
	return nil, errors.Join(errors.New("not sent"), err)
}

func TestTheEnvironmentChoosesTheAPI(t *testing.T) {
	for settings, want := range map[string]string{
		"OPENAI_API_KEY=o OPENAI_MODEL=m":                                              "https://api.openai.com/v1/responses Bearer o",
		"OPENAI_API_KEY=o OPENAI_MODEL=m OPENAI_BASE_URL=https://eu.api.openai.com/v1": "https://eu.api.openai.com/v1/responses Bearer o",
		"OPENAI_MODEL=m OPENAI_BASE_URL=http://localhost:11434/v1/":                    "http://localhost:11434/v1/chat/completions Bearer none",
		"ANTHROPIC_API_KEY=a ANTHROPIC_MODEL=m OPENAI_API_KEY=o":                       "https://api.anthropic.com/v1/messages Bearer a",
		"ANTHROPIC_BASE_URL=http://localhost/v1 ANTHROPIC_MODEL=m":                     "http://localhost/v1/messages Bearer none",
	} {
		var sent note
		model := must(provider.Open(provider.Config{Getenv: environment(settings), Transport: &sent}))
		if _, err := gate.Answer(t.Context(), request, model.Agent); err == nil || model.Name != "m" || !strings.HasPrefix(sent.String(), want) {
			t.Errorf("%s: %.80s, %v", settings, &sent, err)
		}
		if strings.Contains(want, "/responses") != strings.Contains(sent.String(), `"store":false`) {
			t.Errorf("%s: the Responses API, and no other, should be told to store nothing", settings)
		}
	}
}

func TestASetUpThatCannotWorkSaysWhy(t *testing.T) {
	for want, c := range map[string]provider.Config{
		"--model or OPENAI_MODEL":    {Getenv: environment("OPENAI_API_KEY=o")},
		"--model or ANTHROPIC_MODEL": {Getenv: environment("ANTHROPIC_API_KEY=a")},
		"--model needs":              {Getenv: environment(""), Model: "m"},
		"set ANTHROPIC_API_KEY":      {Getenv: environment("OPENAI_API_KEY=o"), Provider: "anthropic"},
		"--provider is":              {Getenv: environment(""), Provider: "other"},
		"http://":                    {Getenv: environment(""), BaseURL: "localhost:11434"},
	} {
		if _, err := provider.Open(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, c := range []provider.Config{{Getenv: environment("")}, {Getenv: environment("OPENAI_API_KEY=o"), Provider: "none"}} {
		if model, err := provider.Open(c); err != nil || model.Agent != nil {
			t.Errorf("got a model, or %v", err)
		}
	}
}
