package modeltest

import (
	"os"
	"strings"
	"testing"
)

// Environment points a vendor's variables, such as OPENAI_MODEL, at a model that
// queries [Sales] and answers truly. It returns a function that stops the server.
func Environment(vendor string) (stop func()) {
	server := Serve(Query(WonSQL), Reply{Text: Honest})
	for name, value := range map[string]string{"_BASE_URL": server.URL, "_API_KEY": "none", "_MODEL": "scripted"} {
		os.Setenv(vendor+name, value)
	}
	return server.Close
}

// CheckManual fails unless the manual makes its agent as the package's example does.
func CheckManual(t *testing.T) {
	t.Helper()
	source, err := os.ReadFile("example_test.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(string(source), "\nfunc Example() {\n")
	_, body, _ = strings.Cut(body, "\n\n\t")
	body, _, _ = strings.Cut(body, "\n\tanswer, err :=")
	if body = strings.ReplaceAll(body, "\n\t", "\n"); body == "" || !strings.Contains(string(page), body) {
		t.Errorf("docs/models.md should hold:\n%s", body)
	}
}
