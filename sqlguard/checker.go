package sqlguard

import (
	"errors"
	"maps"
	"sync"

	"github.com/readbackgo/readback-go/sqlguard/internal/arena"
	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A checker walks one statement. It resolves names, applies the guard's rules
// and traces values in one pass, and refuses by panicking with a *Refusal.
type checker struct {
	*Guard
	walk
	findings

	parser syntax.Parser
	trace  flow.Tracer

	unlisted    arena.Arena[table]
	frames      arena.Arena[frame]
	items       arena.Arena[item]
	itemLists   arena.Arena[*item]
	relations   arena.Arena[relation]
	columns     arena.Arena[column]
	columnLists arena.Arena[*column]
	sortTerms   arena.Arena[sortTerm]
}

// A walk is the state of one check.
type walk struct {
	sql       string
	unchanged int // how much of sql is as the caller wrote it
	viewer    Viewer
	args      []units.Cell
	trusted   bool // the text is the host's own
	params    []syntax.Token
	slots     []int // for each parameter in the text, its index in args

	depth, work, budget int
	negated             bool // under an odd number of NOTs

	record      *record // nil but in a retrace
	described   int32   // how many outputs
	assumed     []units.Value
	innerLimits []int
	narrowing   narrowing
	doubts      []doubt
	guarded     []*item // the items whose tables have denied columns
	edits       []edit
	scoped      []string
	mentions    map[*syntax.From]*mention // the tables that a scope replaces
	scopeTexts  []syntax.Span             // in the rewritten statement
	blocks      []block                   // only under scopes
}

// findings are the lists of which a lineage takes copies.
type findings struct {
	read       []*table
	sources    []source
	literals   []units.Cell
	compared   []units.Cell
	ownFilters []int32
	filters    []filter
	tests      []test // one for each filter
}

func (f *findings) forget() {
	f.read, f.sources, f.filters, f.tests = emptied(f.read), emptied(f.sources), emptied(f.filters), f.tests[:0]
	f.literals, f.compared, f.ownFilters = emptied(f.literals), emptied(f.compared), f.ownFilters[:0]
}

// emptied returns a list's memory, with nothing of the statement left in it.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

var checkers = sync.Pool{New: func() any { return new(checker) }}

func newChecker(g *Guard, sql string) *checker {
	c := checkers.Get().(*checker)
	c.Guard, c.sql, c.budget = g, sql, 2_000_000+32*len(sql)
	c.unchanged = len(sql)
	c.trace.Truncates = g.dialect.In(syntax.SQLite | syntax.Postgres | syntax.Trino)
	c.trace.KeepsScale, c.trace.WidensSums = g.dialect == syntax.Trino, g.dialect == syntax.Postgres
	return c
}

func (c *checker) release() {
	const largestKept = 16 << 10
	if len(c.sql) > largestKept || c.work > largestKept {
		return
	}
	c.parser.Reset()
	c.trace.Reset()
	c.unlisted.Reset()
	c.frames.Reset()
	c.items.Reset()
	c.itemLists.Rewind()
	c.relations.Reset()
	c.columns.Reset()
	c.columnLists.Reset()
	c.sortTerms.Rewind()
	c.forget()
	c.Guard, c.walk = nil, walk{}
	checkers.Put(c)
}

// check fills q only after the last step that can refuse.
func (c *checker) check(q *Query) {
	if c.dialect == 0 {
		refuse(CodeUnsupported, 0, "the guard was not made by sqlguard.New", askTheHost)
	}
	statement := c.parse()
	c.checkViewer()
	if c.params = statement.Params; len(c.params)+len(c.args) > 0 {
		c.numberParameters(statement.Params)
	}
	result := c.query(statement.Query, nil, nil, nil)
	c.checkDoubts()
	c.checkSearch(statement.Search)
	c.planScopes()

	sql, args := c.rewrite(statement)
	c.describe(&q.lineage, result)
	q.limit, q.innerLimits, q.warnings = result.limit, c.innerLimits, c.warnings()
	q.dialect, q.viewer, q.scope = c.name, c.viewer, c.scoped
	q.viewer.Attributes = maps.Clone(c.viewer.Attributes)
	q.guard, q.scopeTexts = c.Guard, c.scopeTexts
	q.sql, q.args = sql, args
	q.lineage.retrace = &retrace{guard: c.Guard, sql: c.sql, viewer: q.viewer, args: copyOf(c.args)}
}

// parse reads the statement, and writes out each PIVOT in it.
func (c *checker) parse() syntax.Statement {
	const mostPivots = 8
	for range mostPivots + 1 {
		statement, err := c.parser.Parse(c.dialect, c.sql)
		if err != nil {
			refuseSyntax(err)
		}
		x := statement.Expansion
		if x == nil {
			return statement
		}
		c.sql, c.unchanged = c.sql[:x.Start]+x.Text+c.sql[x.End:], min(c.unchanged, x.Start)
		c.parser.Reset()
	}
	refuse(CodeTooLarge, 0, "the statement has over 8 PIVOTs", "Write a shorter statement.")
	return syntax.Statement{}
}

// keepOffset keeps a refusal from pointing into text that the caller never wrote.
func (c *checker) keepOffset(err *error) {
	if refusal, ok := errors.AsType[*Refusal](*err); ok {
		refusal.Offset = min(refusal.Offset, c.unchanged)
	}
}

func (c *checker) enter(pos int) {
	const deepest = 2000 // chains such as a+b+c nest without parentheses
	if c.depth++; c.depth > deepest {
		refuse(CodeTooDeep, pos, "an expression chains over 2,000 operations", "Split it up with WITH.")
	}
}

func (c *checker) leave() { c.depth-- }

// spend bounds the work that is not in proportion to the text, such as that of a
// * over a * over a wide table.
func (c *checker) spend(steps, pos int) {
	if c.work += steps; c.work+c.trace.Work() > c.budget {
		refuse(CodeTooLarge, pos, "the statement has too many columns and tables to trace", "Name only the columns that you need, in place of *.")
	}
}
