package conformance

import (
	"errors"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
)

func (s suite) estimates(t *testing.T) {
	estimator, ok := s.engine.(sqlguard.Estimator)
	if ok != (s.Dialect != sqlguard.SQLite) {
		t.Fatalf("is an Estimator: %v", ok)
	}
	if !ok {
		return
	}
	if s.Dialect == sqlguard.Postgres {
		s.Exec(t, "ANALYZE thousand, reps")
	}
	guard := s.guard(t, sqlguard.Scope{Table: "reps", Viewer: "member", Where: "tenant = :viewer.tenant"},
		sqlguard.Scope{Table: "thousand", Viewer: "member", Where: "n >= 0"})
	estimate := func(text string) (sqlguard.Estimate, error) {
		q, err := guard.CheckFor(sqlguard.Viewer{Kind: "member", Tenant: "acme"}, text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return estimator.Estimate(t.Context(), q)
	}

	small, err := estimate("WITH named AS (SELECT name FROM reps) SELECT count(name) FROM named")
	if err != nil || small.Rows > 10 {
		t.Errorf("a table of four rows: %+v, %v", small, err)
	}
	// Running this would outlast the timeout.
	large, err := estimate("SELECT sum(a.n + b.n + c.n + d.n) FROM thousand a, thousand b, thousand c, thousand d")
	if err != nil || large.Rows < 1000 {
		t.Errorf("a product of four tables: %+v, %v", large, err)
	}
	if _, err := estimate("SELECT abs(n, n, n) FROM thousand"); err == nil || errors.Is(err, sqlguard.ErrUnavailable) {
		t.Errorf("a faulty statement: %v", err)
	}
	if _, err := estimator.Estimate(t.Context(), sqlguard.Query{}); !errors.Is(err, sqlguard.ErrUnchecked) {
		t.Errorf("the zero Query: %v", err)
	}
}
