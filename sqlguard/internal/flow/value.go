// Package flow works out where a SQL value comes from: whether it depends on
// data, which constants reach it, and what its unit is. It knows no syntax. The
// caller walks a statement and applies a Tracer's operations bottom-up.
package flow

import (
	"github.com/readbackgo/readback-go/sqlguard/internal/arena"
	"github.com/readbackgo/readback-go/units"
)

// A kind says how much of a value the statement chose. Kinds are ordered: an
// operation on several values is usually of the greatest kind among them.
type kind uint8

const (
	nothing  kind = iota // NULL
	constant             // the same whatever the data
	flag                 // 0 or 1 as the data decides, perhaps scaled since
	choice               // one of several constants
	data
	untraced
	madeUp
)

// A Type is as much of a SQL type as the guard needs.
type Type uint8

// The types. The numeric ones are ordered as arithmetic widens them.
const (
	Integer Type = iota + 1
	BigInteger
	Decimal
	Float
	Text
	Time
)

func (t Type) integer() bool { return t == Integer || t == BigInteger }
func (t Type) numeric() bool { return Integer <= t && t <= Float }

type marks uint32

const (
	reads      marks = 1 << iota // the data has some say in it
	lettered                     // it holds letters that the statement wrote
	numeral                      // it holds a figure that the statement wrote
	assumes                      // a constant that is not neutral has reached it
	coarse                       // it was rounded so hard that the data may be gone
	partial                      // it aggregates rows that a LIMIT cut
	windowed                     // it was computed over a window
	recursive                    // it reads the recursive CTE being defined
	padded                       // a branch of a UNION gives it as 0 or 1
	clock                        // it reads the current time
	aggregated                   // it reads an aggregate
	lastDigits                   // it holds a name of the statement's own that ends in digits: Q1
	dated                        // it may be a time that the statement wrote
	built                        // the statement had a say in its length
	inCents                      // a /100 of it is a change of unit, and no percentage

	inherited = 1<<iota - 1 // the marks above pass from operands to results

	temporal  marks = 1 << iota // a time, or a number taken from one
	figure                      // a computed figure, not a stored text or time
	shifted                     // its one neutral offset has been used
	plusOne                     // 1 was added: neutral only in a factor, as in x * (1 + rate)
	percented                   // it was scaled by a whole constant, which a /100 makes a percentage
	literal                     // it is a bare literal
	spanned                     // it is a difference
	numbered                    // number is known
)

// A Value is what is known of an expression. Values are immutable.
type Value struct {
	kind  kind
	Type  Type
	marks marks
	// ID is equal for expressions that are written alike.
	ID    uint64
	probe lazyProbe

	number units.Value // of a constant
	text   string      // of a constant
	folds  int         // how many operations were folded into number

	// Sources and Filters are items that the caller numbers.
	Sources, Filters Set
	constants        Set

	unit     Recipe
	ticks    Recipe      // what a time counts, if it is a number: the unit of the difference of two
	tens     int         // the power of ten by which it was scaled
	calendar units.Value // the product of the calendar factors that scaled it, or 0

	Aggregate, Function string
}

// A Tracer makes the Values of one statement.
type Tracer struct {
	// Truncates says that integer / integer is an integer, KeepsScale that a
	// decimal quotient has no more places than its operands, and WidensSums that
	// a sum of big integers is a decimal.
	Truncates, KeepsScale, WidensSums bool
	// Truncated and Rounded report that the statement fell into the first two.
	Truncated, Rounded bool

	values    arena.Arena[Value]
	lists     arena.Arena[*Value]
	probes    arena.Arena[probe]
	sets      sets
	constants []units.Value
	book      Recipes
}

// Reset forgets every Value.
func (t *Tracer) Reset() {
	t.values.Reset()
	t.lists.Rewind()
	t.probes.Rewind()
	t.sets.reset()
	t.constants, t.Truncated, t.Rounded = t.constants[:0], false, false
	t.book.steps, t.book.factors = t.book.steps[:0], t.book.factors[:0]
}

// List returns room for n values, which the caller must set. It is good until Reset.
func (t *Tracer) List(n int) []*Value { return t.lists.Make(n) }

func (v *Value) has(m marks) bool { return v.marks&m != 0 }

// IsConstant reports whether v is the same whatever the data.
func (v *Value) IsConstant() bool { return v.kind <= constant }

// ReadsData reports whether the data has any say in v.
func (v *Value) ReadsData() bool { return v.has(reads) }

// IsData reports whether v is data, with or without assumptions.
func (v *Value) IsData() bool { return v.kind == data }

// Partial reports whether v aggregates rows that a LIMIT cut.
func (v *Value) Partial() bool { return v.has(partial) }

// Aggregated reports whether v reads an aggregate.
func (v *Value) Aggregated() bool { return v.has(aggregated) }

// Windowed reports whether v was computed over a window.
func (v *Value) Windowed() bool { return v.has(windowed) }

// Number returns the number that v always is.
func (v *Value) Number() (units.Value, bool) { return v.number, v.kind == constant && v.has(numbered) }

// Text returns the text that v always is.
func (v *Value) Text() (string, bool) { return v.text, v.kind == constant && v.text != "" }

// Literal returns the value of a bare literal, or NULL.
func (v *Value) Literal() units.Cell {
	switch {
	case !v.has(literal):
		return units.Cell{}
	case v.Type == Text:
		return units.TextCell(v.text)
	default:
		return units.NumberCell(v.number)
	}
}

// Written returns the value of a literal, with or without a cast, or NULL.
func (v *Value) Written() units.Cell {
	switch {
	case v.kind == constant && (v.text != "" || v.has(literal) && v.Type == Text):
		return units.TextCell(v.text)
	case v.kind == constant && v.has(numbered) && v.folds == 0:
		return units.NumberCell(v.number)
	default:
		return units.Cell{}
	}
}

// IsComputed reports whether a constant is neither NULL, 0 nor one that Written returns.
func (v *Value) IsComputed() bool { return v.Written().Kind() == units.Null && !v.IsNothing() }

// IsNothing reports whether v is always NULL or 0.
func (v *Value) IsNothing() bool { return v.kind == nothing || v.is(0) }

func (v *Value) is(n int64) bool {
	number, ok := v.Number()
	return ok && number.Equal(units.Int(n))
}

func (t *Tracer) copyOf(v *Value) *Value {
	c := t.values.New()
	*c = *v
	c.marks &^= literal
	return c
}

// from starts the result of an operation: of the greatest kind among the
// operands, with all that they inherit, and with a probe that matches no other.
func (t *Tracer) from(op string, operands ...*Value) *Value {
	v := t.values.New()
	v.ID = HashText(0, op)
	for _, o := range operands {
		v.kind, v.marks, v.ID = max(v.kind, o.kind), v.marks|o.marks&inherited, Hash(v.ID, o.ID)
		v.Sources, v.Filters = t.Union(v.Sources, o.Sources), t.Union(v.Filters, o.Filters)
		v.constants = t.Union(v.constants, o.constants)
	}
	v.probe.randomize(v.ID)
	if v.kind == constant {
		v.probe.fill(t.probeOf(v)[0])
	}
	return v
}

// Null returns NULL.
func (t *Tracer) Null() *Value { return t.values.New() }

// Number returns a literal.
func (t *Tracer) Number(n units.Value, typ Type) *Value {
	v := t.values.New()
	v.kind, v.Type, v.marks, v.unit = constant, typ, literal, plainUnit
	v.setNumber(n)
	return v
}

func (v *Value) setNumber(n units.Value) {
	v.number, v.marks = n, v.marks|numbered
	v.ID = hashFloat(approximate(n))
	v.probe.fill(approximate(n))
}

// String returns a literal. Engines turn text into numbers and times freely, so
// it is those too where it reads as one.
func (t *Tracer) String(s string) *Value {
	v := t.values.New()
	v.kind, v.Type, v.text, v.unit = constant, Text, s, plainUnit
	v.ID, v.marks = HashText(1, s), literal|marksOfText(s)
	v.probe.fill(lane(v.ID))
	if n, ok := numberIn(s); ok {
		v.setNumber(n)
	}
	return v
}

// Column returns a column of a table, which is the caller's source of that number.
// The seed tells apart the mentions of one table that stand for different rows.
func (t *Tracer) Column(source int32, typ Type, seed uint64) *Value {
	v := t.values.New()
	v.kind, v.Type, v.marks, v.ID = data, typ, reads, seed
	if typ == Time {
		v.marks |= temporal
	}
	v.probe.randomize(seed)
	v.Sources, v.unit = Item(source), firstColumn-Recipe(source)
	return v
}

// InCents notes that the name of a column that was just made says it is in cents.
func (v *Value) InCents() { v.marks |= inCents }

// Opaque returns the result of an operation that the tracer cannot follow.
func (t *Tracer) Opaque(op string, operands ...*Value) *Value {
	v := t.from(op, operands...)
	v.kind = max(v.kind, untraced)
	if len(operands) > 0 && !v.has(reads) {
		v.kind = madeUp
	}
	return v
}

// MadeUp returns a value that owes nothing to the data.
func (t *Tracer) MadeUp(op string, operands ...*Value) *Value {
	v := t.from(op, operands...)
	v.kind = madeUp
	return v
}

// Seen returns v as seen from outside the query that computed it. Values seen
// with one seed keep their relations to each other, and lose those to the rest.
func (t *Tracer) Seen(v *Value, seed uint64, filters Set) *Value {
	c := t.copyOf(v)
	c.marks, c.Filters = v.marks, t.Union(v.Filters, filters)
	if !v.IsConstant() {
		c.ID = Hash(v.ID, seed)
		c.probe.derive(shuffled, v, seed)
	}
	return c
}

// A Verdict says whether a result column is evidence.
type Verdict struct {
	FromData, MadeUp bool // neither means untraced
	Constants        []units.Value
	Tens             int // the power of ten by which it was scaled
	Unit             Recipe
}

// Judge gives the verdict on a value that reaches the reader.
func (t *Tracer) Judge(v *Value) (verdict Verdict) {
	v = t.settle(v)
	switch {
	case v.kind == untraced, v.kind == data && v.has(dated):
	case v.has(padded):
		verdict.MadeUp = true
	case v.kind == data, v.kind == nothing,
		v.kind == flag && !v.scaled(),
		v.kind == choice && v.has(reads) && !v.has(numeral):
		verdict.FromData = true
	default:
		verdict.MadeUp = true
	}
	if verdict.FromData && v.constants != 0 {
		verdict.Constants = t.constantsOf(v)
	}
	verdict.Unit, verdict.Tens = v.unit, v.tens
	return verdict
}

func (t *Tracer) constantsOf(v *Value) (list []units.Value) {
	for item := range t.Items(v.constants) {
		c, fresh := t.constants[item], true
		for _, seen := range list {
			fresh = fresh && !seen.Equal(c)
		}
		if t.sets.visits += len(list); fresh {
			list = append(list, c)
		}
	}
	return list
}
