package judge

import (
	"math"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// mostChance is how likely it may be that an arbitrary figure would have matched one of the formulas tried.
const mostChance = 0.025

// odds estimates how often a figure of the same size and digits would match one of the formulas tried.
// It compares no figure, so floating point is enough.
type odds struct {
	// pending are the candidates of about the figure's size that have not been counted yet.
	pending []fact.Candidate
	nearby  map[float64]bool
}

// spread is the factor, each way, within which a value counts as of the figure's size.
const spread = 3

func (o *odds) add(f *statement.Figure, k fact.Candidate) {
	if value, size := sizeOf(f, k.Quantity), math.Abs(approximate(f.Value)); value <= max(size, 1)*spread && value*spread >= size {
		o.pending = append(o.pending, k)
	}
}

func sizeOf(f *statement.Figure, q formula.Quantity) float64 {
	if written, ok := f.Restate(q.Value.Abs(), f.UnitFor(q)); ok {
		return approximate(written)
	}
	return math.Inf(1)
}

// chance counts only the formulas that would have passed, had their value been the figure's. It stops once the chance is high.
func (c *check) chance(s *statement.Statement, o *odds) float64 {
	const high = 0.5
	each := grain(s.Figure) / (2 * math.Log(spread))
	if o.nearby == nil {
		o.nearby = map[float64]bool{}
	}
	for ; len(o.pending) > 0 && float64(len(o.nearby))*each < high; o.pending = o.pending[1:] {
		k := o.pending[0]
		if size := sizeOf(s.Figure, k.Quantity); !o.nearby[size] && float64(len(o.nearby)+len(o.pending))*each > mostChance/4 {
			if f, err := fact.New(c.Index, k.Expr); err == nil && conflict(s, f) == "" && wrongWay(s, f) == "" {
				o.nearby[size] = true
			}
		}
	}
	return float64(max(len(o.nearby), 1)) * each
}

// width is the range of values that agree with a figure, as a share of it.
func width(f *statement.Figure) float64 {
	const loosest = 0.2
	size, step := math.Abs(approximate(f.Value)), approximate(f.Precision())
	switch {
	case f.IsBound() || size == 0:
		return 1
	case f.Form == numeral.Fraction || f.InWords && f.Form == numeral.Multiple:
		return loosest
	case f.Parts != nil:
		return 0.005
	case f.Qualifier != numeral.Exact:
		for step > 0 && math.Mod(math.Round(size/step), 10) == 0 {
			step *= 10
		}
		return min(step/size, loosest)
	}
	return step / size
}

// grain is like width, for a round figure. Data is often round, and so are its sums and differences.
func grain(f *statement.Figure) float64 {
	size, step := math.Abs(approximate(f.Value)), 1.0
	for size > 0 && math.Mod(size, step*100) == 0 {
		step *= 10
	}
	return max(width(f), (step-1)/max(size, 1))
}

func approximate(v units.Value) float64 {
	if n, whole := v.Int64(); whole {
		return float64(n)
	}
	f, _ := v.Rat().Float64()
	return f
}
