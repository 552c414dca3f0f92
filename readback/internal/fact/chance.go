package fact

import (
	"math"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// spread is the factor, each way, within which a value counts as of a figure's size.
const spread = 3

func isOfSize(size, written float64) bool {
	return size <= max(written, 1)*spread && size*spread >= written
}

// isNear reports whether a value is of about a figure's size, or has its digits at another scale.
func isNear(size, written float64) bool {
	const slack = 0.004
	power := math.Log10(size / written)
	return isOfSize(size, written) || math.Abs(power-math.Round(power)) < slack
}

// Odds estimates how often an arbitrary figure, of the same size and digits as f, would match one value that is near it.
// It decides no agreement, so floating point is enough.
func Odds(f *statement.Figure) float64 { return grain(f) / (2 * math.Log(spread)) }

// Width is the range of values that agree with a figure, as a share of it.
func Width(f *statement.Figure) float64 {
	const loosest = 0.2
	size, step := math.Abs(rough(f.Value)), rough(f.Precision())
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
	case math.Mod(size, 100) == 0 && step == 1: // "73,400" may be rounded, to three digits
		for math.Mod(size, step*10) == 0 && size/step >= 1000 {
			step *= 10
		}
	}
	return step / size
}

// grain is like Width, for a round figure. Data is often round, and so are its sums and differences.
func grain(f *statement.Figure) float64 {
	size, step := math.Abs(rough(f.Value)), 1.0
	for size > 0 && math.Mod(size, step*1000) == 0 {
		step *= 10
	}
	return max(Width(f), (step-1)/max(size, 1))
}

// rough returns a value as a float, for estimates and never for a verdict.
func rough(v units.Value) float64 {
	if n, whole := v.Int64(); whole {
		return float64(n)
	}
	f, _ := v.Rat().Float64()
	return f
}
