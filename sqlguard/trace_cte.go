package sqlguard

import "github.com/readbackgo/readback-go/sqlguard/internal/syntax"

// A cteList is one WITH clause.
type cteList struct {
	outer     *cteList
	frame     *frame // of the query around it
	recursive bool
	byKey     map[string]*cte
}

type cte struct {
	*syntax.CTE
	list    *cteList
	renamed string
	started bool
	self    *relation // what its recursive step reads, while that is being traced
	recurs  bool
	rel     *relation
}

func (c *checker) with(q *syntax.Query, outer *frame, ctes *cteList) *cteList {
	list := &cteList{outer: ctes, frame: outer, byKey: make(map[string]*cte, len(q.With))}
	list.recursive = q.Recursive || c.dialect == syntax.SQLite
	all := make([]cte, len(q.With))
	for i, def := range q.With {
		if list.byKey[def.Name.Key] != nil {
			refuse(CodeSyntax, def.Name.Start, "WITH has two tables "+shown(def.Name), "Give each its own name.")
		}
		all[i] = cte{CTE: def, list: list, renamed: c.renamed(&def.Name)}
		list.byKey[def.Name.Key] = &all[i]
	}
	for i := range all {
		c.traceCTE(&all[i])
	}
	return list
}

// traceCTE traces a CTE once, however often it is used.
func (c *checker) traceCTE(def *cte) {
	if def.started {
		return
	}
	def.started = true
	rel := c.query(def.Query, def.list.frame, def.list, def)
	c.noteInner(rel)
	if def.Columns != nil {
		rel = c.named(rel, def.Columns)
	}
	for _, name := range def.Added {
		rel.columns = c.columns.Append(rel.columns, column{name: name.Text, key: name.Key, value: c.trace.Opaque(name.Key)})
	}
	def.rel = rel
}

// cteNamed returns the CTE that a table's name means, or nil. Where engines or
// their versions disagree on that, it refuses.
func (c *checker) cteNamed(from *syntax.From, list *cteList) *relation {
	name := &from.Table[0]
	for ; list != nil && len(from.Table) == 1; list = list.outer {
		def := list.byKey[name.Key]
		if def == nil || def.rel == nil && !list.recursive && (def.started || c.dialect != syntax.DuckDB) {
			continue
		}
		switch {
		case c.dialect == syntax.DuckDB && name.Quote == '\'':
			return nil
		case c.dialect == syntax.MySQL && name.Text != def.Name.Text && (c.hasSchema || c.restricted()):
			refuse(CodeUnsupported, name.Start, "the name "+shown(*name)+" differs in case from its WITH table", "Spell both alike.")
		case !def.started && !c.dialect.In(syntax.SQLite|syntax.Postgres):
			refuse(CodeUnsupported, name.Start, "the WITH table "+shown(*name)+" is used before it is defined", "Define it first, or rename it.")
		case def.started && def.rel == nil && def.self == nil:
			refuse(CodeUnsupported, name.Start, "the WITH table "+shown(*name)+" reads itself outside the last branch of a UNION",
				"To read a table of that name, give the WITH table another.")
		}
		c.referToRenamed(def, from)
		if c.traceCTE(def); def.rel == nil {
			def.recurs = true
			return def.self
		}
		return def.rel
	}
	return nil
}

func (c *checker) referToRenamed(def *cte, from *syntax.From) {
	if def.renamed == "" {
		return
	}
	name := from.Table[0]
	e := edit{Span: name.Span, before: def.renamed}
	if !from.Alias.Present() && !from.Whole {
		e.after = "AS " + c.sql[name.Start:name.End]
	}
	c.edits = append(c.edits, e)
}

// mayRecur reports whether a term of a CTE is one that the engine runs as the recursive step.
func (c *checker) mayRecur(def *cte, terms []*syntax.Term, i int) bool {
	return def != nil && def.list.recursive && terms[i].Op == "union" && (i == len(terms)-1 || c.dialect.In(syntax.SQLite|syntax.MySQL))
}

// recurring returns a recursive CTE as its step reads it.
func (c *checker) recurring(def *cte, anchor *relation) *relation {
	self := c.copyOf(anchor)
	self.columns = c.columns.Copy(anchor.columns...)
	self.rows, self.branches, self.narrow, self.rest, self.frame = inventedRows, nil, 0, nil, nil
	for i := range self.columns {
		self.columns[i].value = c.trace.Recurring(self.columns[i].value)
	}
	if def.Columns != nil {
		return c.named(self, def.Columns)
	}
	return self
}

// recursion finishes a recursive CTE, given the union of its terms.
func (c *checker) recursion(def *cte, union *relation) {
	step := union.branches[len(union.branches)-1]
	for i := range union.columns {
		carried := i < len(step.columns) && step.columns[i].from == def.self && step.columns[i].at == i
		union.columns[i].value = c.trace.Recursion(union.columns[i].value, carried)
	}
	if union.rows = inventedRows; step.rows == dataRows && union.branches[0].rows == dataRows {
		union.rows = dataRows
	} else if union.sources != 0 {
		union.rows = repeatedRows
	}
	union.branches = nil
}
