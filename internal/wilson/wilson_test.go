package wilson

import (
	"math"
	"testing"
)

func TestInterval(t *testing.T) {
	for _, c := range []Rate{{81, 263, 0.308, 0.2553, 0.3662}, {0, 20, 0, 0, 0.1611}, {29, 29, 1, 0.8830, 1}, {0, 0, 0, 0, 1}} {
		got := Of(c.Hits, c.Total)
		if math.Abs(got.Low-c.Low) > 1e-4 || math.Abs(got.High-c.High) > 1e-4 || math.Abs(got.Rate-c.Rate) > 1e-3 {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}
