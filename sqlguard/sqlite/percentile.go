//go:build cgo

package sqlite

import (
	"errors"
	"math"
	"slices"

	"github.com/mattn/go-sqlite3"

	"github.com/readbackgo/readback-go/sqlguard/sqlite/internal/native"
)

// registerPercentiles stands in for SQLite's percentile aggregates, which the
// driver also leaves out. These cannot be used as window functions.
func registerPercentiles(c *sqlite3.SQLiteConn) error {
	return errors.Join(
		c.RegisterAggregator("median", func() *median { return &median{percentile{scale: 1}} }, true),
		c.RegisterAggregator("percentile", func() *percentile { return &percentile{scale: 100} }, true),
		c.RegisterAggregator("percentile_cont", func() *percentile { return &percentile{scale: 1} }, true),
		c.RegisterAggregator("percentile_disc", func() *percentile { return &percentile{scale: 1, discrete: true} }, true),
	)
}

// valueCost is the memory of a kept value, with its share of what append leaves to the collector.
const valueCost = 24

type percentile struct {
	scale    float64 // what the second argument is out of
	discrete bool    // take the lower neighbour, as SQLite does, and do not interpolate
	at       float64
	values   []float64
}

func (p *percentile) Step(value, at any) error {
	if blob, ok := value.([]byte); ok && blob == nil {
		return nil // NULL
	}
	x, fraction := number(value), number(at)/p.scale
	if _, isText := value.(string); isText || math.IsNaN(x) || math.IsInf(x, 0) {
		return errors.New("a percentile's input is not a finite number")
	}
	if !(fraction >= 0 && fraction <= 1) || len(p.values) > 0 && fraction != p.at {
		return errors.New("a percentile's second argument is out of range, or differs between rows")
	}
	if !native.Charge(valueCost) {
		return native.ErrMemory
	}
	p.at, p.values = fraction, append(p.values, x)
	return nil
}

func (p *percentile) Done() float64 {
	if len(p.values) == 0 {
		return math.NaN() // NULL
	}
	native.Charge(-valueCost * len(p.values))
	slices.Sort(p.values)
	whole, part := math.Modf(p.at * float64(len(p.values)-1))
	low := p.values[int(whole)]
	if p.discrete || part == 0 {
		return low
	}
	return low + (p.values[int(whole)+1]-low)*part
}

type median struct{ percentile }

func (m *median) Step(value any) error { return m.percentile.Step(value, 0.5) }
