package httpguard

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/readback"
)

func TestEachClientHasItsOwnRate(t *testing.T) {
	g, err := New(Config{Rate: 0.5, Burst: 2, Authenticate: func(r *http.Request) (readback.Request, error) {
		return readback.Request{Viewer: readback.Viewer{Tenant: r.Header.Get("Tenant")}}, nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	now := time.Now()
	g.limiter.now = func() time.Time { return now }
	expect := func(tenant, peer string, statuses ...int) {
		t.Helper()
		for _, status := range statuses {
			w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "http://localhost/", nil)
			r.RemoteAddr = peer
			r.Header.Set("Tenant", tenant)
			g.Admit(w, r)
			if w.Code != status || status == http.StatusTooManyRequests && w.Header().Get("Retry-After") != "2" {
				t.Errorf("%s at %s: status %d, want %d; %v", tenant, peer, w.Code, status, w.Header())
			}
		}
	}
	expect("alder", "192.0.2.1:1", 200, 200, 429)
	expect("alder", "192.0.2.1:2", 429)
	expect("birch", "192.0.2.1:1", 200)
	expect("alder", "[2001:db8::1]:1", 200, 200)
	expect("alder", "[2001:db8::2]:1", 429)
	now = now.Add(2 * time.Second)
	expect("alder", "192.0.2.1:1", 200, 429)

	now = now.Add(sweepEvery)
	expect("alder", "192.0.2.1:1", 200)
	if len(g.limiter.buckets) != 1 {
		t.Errorf("%d buckets are kept for one recent client", len(g.limiter.buckets))
	}
}
