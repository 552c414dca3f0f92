package httpguard

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/readbackgo/readback-go/readback"
)

const sweepEvery = time.Minute

// A client is what a rate limit applies to.
type client struct {
	viewer  string
	network netip.Prefix
}

// clientOf takes an IPv6 peer's /64, since one machine can have all of it.
// Forwarding headers are ignored: anyone can write them.
func clientOf(r *http.Request, viewer readback.Viewer) client {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr().Unmap()
	network, _ := address.Prefix(min(address.BitLen(), 64))
	return client{ViewerKey(viewer), network}
}

// ViewerKey is the same only for equal viewers.
func ViewerKey(v readback.Viewer) string {
	return fmt.Sprintf("%q%q%q%q", v.ID, v.Kind, v.Tenant, v.Attributes)
}

// A limiter keeps a bucket of tokens for each recent client.
type limiter struct {
	rate  float64
	burst int
	now   func() time.Time

	mu      sync.Mutex
	buckets map[client]*rate.Limiter
	swept   time.Time
}

func newLimiter(perSecond float64, burst int) *limiter {
	return &limiter{rate: perSecond, burst: burst, now: time.Now, buckets: map[client]*rate.Limiter{}}
}

func (l *limiter) allow(c client) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	if now.Sub(l.swept) >= sweepEvery {
		// A full bucket is the same as a new one.
		maps.DeleteFunc(l.buckets, func(_ client, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(l.burst) })
		l.swept = now
	}
	if l.buckets[c] == nil {
		l.buckets[c] = rate.NewLimiter(rate.Limit(min(l.rate, float64(rate.Inf))), l.burst)
	}
	return l.buckets[c].AllowN(now, 1)
}

// retryAfter is the whole seconds in which an empty bucket gains a token.
func (l *limiter) retryAfter() string {
	return strconv.FormatFloat(math.Ceil(1/l.rate), 'f', 0, 64)
}
