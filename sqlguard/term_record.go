package sqlguard

import (
	"sync"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A retrace checks a statement a second time, to record its terms. Few callers
// of a guard want them, so the first check does not pay for them.
type retrace struct {
	guard  *Guard
	sql    string
	viewer Viewer
	args   []units.Cell

	once  sync.Once
	terms terms
}

// terms are those of one statement.
type terms struct {
	outputs []*term   // by an output's place
	sides   [][]*term // by a filter's place: the compared value, then the constants
}

func (l *lineage) terms() terms {
	if l == nil || l.retrace == nil {
		return terms{}
	}
	r := l.retrace
	r.once.Do(func() {
		c := newChecker(r.guard, r.sql)
		defer c.release()
		c.viewer, c.args, c.record = r.viewer, r.args, newRecord()
		c.check(new(Query)) // it passed before, and so refuses nothing
		r.terms = c.allTerms()
	})
	return r.terms
}

// A record holds where each of a trace's values came from. Its methods do
// nothing on a nil record, and return the value that they are given.
type record struct {
	values  map[*syntax.Expr]*flow.Value
	origins map[*flow.Value]origin
	sides   map[int][]*flow.Value // by a filter's place
	outputs []seenValue
}

func newRecord() *record {
	return &record{values: map[*syntax.Expr]*flow.Value{}, origins: map[*flow.Value]origin{}, sides: map[int][]*flow.Value{}}
}

// An origin is one of the types below.
type origin interface {
	term(*termMaker, *flow.Value) *term
}

type (
	// A writtenValue is that of an expression.
	writtenValue struct {
		expr  *syntax.Expr
		frame *frame
	}
	// A storedValue is a column of a table.
	storedValue struct{}
	// A fieldValue is a part of a JSON document or a struct.
	fieldValue struct{ of *flow.Value }
	// A seenValue is that of an inner query, for the rows that meet filters.
	seenValue struct {
		inner   *flow.Value
		filters flow.Set
	}
	// A stackedValue is a column of a UNION.
	stackedValue struct{ branches []*flow.Value }
	// A chosenValue is that of a CASE or an IF.
	chosenValue struct{ conditions, results []*flow.Value }
	// A filterValue is the truth of the filter at that place.
	filterValue int32
)

// note keeps a value's first origin: +x is x.
func note[O origin](r *record, v *flow.Value, o O) *flow.Value {
	if r != nil && r.origins[v] == nil {
		r.origins[v] = o
	}
	return v
}

func (r *record) expr(e *syntax.Expr, f *frame, v *flow.Value) {
	if r != nil {
		r.values[e] = note(r, v, writtenValue{e, f})
	}
}

func (r *record) compared(filter int, subject *flow.Value, values []*flow.Value) {
	if r != nil {
		r.sides[filter] = append([]*flow.Value{subject}, values...)
	}
}

// merged notes that the filters from first up to end have become one IN.
func (r *record) merged(first, end int) {
	for i := first + 1; r != nil && i < end; i++ {
		r.sides[first] = append(r.sides[first], r.sides[i][1:]...)
	}
}

// combined notes that a new filter has the values of some others.
func (r *record) combined(filter int, of []int32) {
	if r == nil {
		return
	}
	r.sides[filter] = []*flow.Value{r.sides[int(of[0])][0]}
	for _, i := range of {
		r.sides[filter] = append(r.sides[filter], r.sides[int(i)][1:]...)
	}
}

func (r *record) output(v *flow.Value, narrow flow.Set) {
	if r != nil {
		r.outputs = append(r.outputs, seenValue{v, narrow})
	}
}

// seen returns v as seen from outside the query that computed it.
func (c *checker) seen(v *flow.Value, seed uint64, filters flow.Set) *flow.Value {
	return note(c.record, c.trace.Seen(v, seed, filters), seenValue{v, filters})
}
