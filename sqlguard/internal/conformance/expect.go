package conformance

import (
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
)

// outcome checks text against the engine's own tables and runs it. It returns the rows, or the error.
func outcome(t *testing.T, e sqlguard.Engine, c sqlguard.Config, text string) string {
	t.Helper()
	tables, err := e.Tables(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	c.Dialect, c.Schema = e.Dialect(), tables
	g, err := sqlguard.New(c)
	if err != nil {
		t.Fatal(err)
	}
	q, err := g.CheckFor(sqlguard.Viewer{Kind: "member", Tenant: "acme"}, text)
	if err != nil {
		return "refused: " + err.Error()
	}
	r, err := e.Run(t.Context(), q)
	if err != nil {
		return "failed: " + err.Error()
	}
	if len(r.Warnings) > 0 {
		return Format(r) + ", with a warning"
	}
	return Format(r)
}

// Expect checks that the outcome of each statement is what it maps to, or for "..." at its end, begins so.
func Expect(t *testing.T, e sqlguard.Engine, c sqlguard.Config, want map[string]string) {
	t.Helper()
	for text, want := range want {
		start, open := strings.CutSuffix(want, "...")
		if got := outcome(t, e, c, text); got != want && (!open || !strings.HasPrefix(got, start)) {
			t.Errorf("%s\n\tgot %s, want %s", text, got, want)
		}
	}
}
