package syntax

import "strings"

// startsQuery reports whether a query starts at token i. Parentheses may open a
// query, as in ((SELECT 1) UNION SELECT 2), or only hold one: ((SELECT 1) + 2).
func (p *Parser) startsQuery(i int) bool {
	switch t := &p.tokens[i]; t.Key {
	case "select", "with":
		return true
	case "values":
		return p.tokens[i+1].Key == "(" || p.dialect.In(MySQL|Trino)
	case "table":
		return p.tokens[i+1].Key != "("
	case "from", "pivot":
		return p.dialect == DuckDB
	case "(":
		switch p.tokens[t.closer+1].Key {
		case ")", "union", "intersect", "except", "order", "limit", "offset", "fetch":
			return t.closer > 0 && p.startsQuery(i+1)
		}
	}
	return false
}

func (p *Parser) atSubquery() bool { return p.is("(") && p.startsQuery(p.next+1) }

func (p *Parser) subquery() *Query {
	p.expect("(")
	q := p.query()
	p.expect(")")
	return q
}

func (p *Parser) query() *Query {
	p.enter()
	q := p.queries.New()
	q.Start = p.tok.Start
	if p.accept("with") {
		q.Recursive = p.accept("recursive")
		for more := true; more; more = p.accept(",") {
			q.With = append(q.With, p.cte())
		}
	}
	q.Terms = p.termLists.Append(nil, p.term())
	for p.is("union") || p.is("intersect") || p.is("except") {
		op := p.advance().Key
		all := p.is("all")
		p.acceptOne("all", "distinct")
		byName := p.dialect == DuckDB && p.acceptAll("by", "name")
		term := p.term()
		term.Op, term.All, term.ByName = op, all, byName
		q.Terms = p.termLists.Append(q.Terms, term)
	}
	q.OrderBy = p.orderBy()
	if p.tok.Kind == WordToken {
		p.limits(q)
	}
	q.End = p.end()
	p.leave()
	return q
}

func (p *Parser) cte() *CTE {
	c := &CTE{Name: p.name()}
	if p.is("(") {
		c.Columns = p.nameList()
	}
	p.expect("as")
	_ = p.accept("materialized") || p.acceptAll("not", "materialized")
	c.Query = p.subquery()
	if p.acceptIn(Postgres, "search") {
		p.expectOne("depth", "breadth")
		p.expect("first")
		p.expect("by")
		c.Added = append(c.Added, p.setColumn())
	}
	if p.acceptIn(Postgres, "cycle") {
		mark := p.setColumn()
		p.expect("using")
		c.Added = append(c.Added, mark, p.name())
	}
	c.Span = Span{c.Name.Start, p.end()}
	return c
}

// setColumn reads "a, b SET c", and returns c.
func (p *Parser) setColumn() Name {
	for more := true; more; more = p.accept(",") {
		p.name()
	}
	p.expect("set")
	return p.name()
}

func (p *Parser) term() *Term {
	t := p.terms.New()
	t.Pos = p.tok.Start
	switch {
	case p.is("select"), p.is("from") && p.dialect == DuckDB:
		t.Select = p.selectCore()
	case p.is("pivot") && p.dialect == DuckDB:
		t.Select = p.pivotQuery()
	case p.accept("values"):
		t.Rows = p.rows()
	case p.is("("):
		t.Query = p.subquery()
	case p.acceptIn(All&^SQLite, "table"):
		t.Select = p.wholeTable(t.Pos, false)
	case otherStatements[p.tok.Key]:
		fail(NotSelect, t.Pos, strings.ToUpper(p.tok.Key)+" is not a query")
	default:
		p.unexpected("SELECT")
	}
	return t
}

// wholeTable reads a table that stands for all its rows.
func (p *Parser) wholeTable(start int, parenthesize bool) *Select {
	from := p.froms.New()
	p.tableOrCall(from)
	from.Start, from.Whole, from.Parenthesize = start, true, parenthesize
	return &Select{Items: []Item{{Span: from.Span, Star: &Star{}}}, From: []*From{from}}
}

func (p *Parser) rows() (rows []*Expr) {
	for more := true; more; more = p.comma() {
		row := p.node(Row, p.tok.Start, "")
		if p.acceptIn(MySQL|Trino, "row") || p.dialect != Trino {
			row.Args = p.parenthesizedList()
		} else if e := p.expr(); e.Kind == Row && e.Text == "" {
			row = e
		} else {
			row.Args = p.exprLists.Copy(e)
		}
		rows = p.exprLists.Append(rows, row)
	}
	return rows
}

func (p *Parser) selectCore() *Select {
	s := p.selects.New()
	start := p.tok.Start
	if p.accept("from") {
		p.fromClause(s)
	}
	if p.accept("select") {
		p.selectList(s)
	} else {
		s.Items = []Item{{Span: Span{start, start}, Star: &Star{}}}
	}
	if s.From == nil && p.accept("from") && !p.acceptIn(MySQL, "dual") {
		p.fromClause(s)
	}
	s.Where = p.clause("where")
	if p.acceptAll("group", "by") {
		p.groupBy(s)
	}
	s.Having = p.clause("having")
	p.windowClause(s)
	if p.dialect == DuckDB {
		s.Qualify = p.clause("qualify")
		p.windowClause(s)
		if s.Sampled = p.acceptAll("using", "sample"); s.Sampled {
			p.sample()
		}
	}
	s.Span = Span{start, p.end()}
	return s
}

func (p *Parser) fromClause(s *Select) {
	start := p.tok.Start
	s.From = p.fromList()
	s.FromList = Span{start, p.end()}
}

func (p *Parser) clause(keyword string) *Expr {
	if !p.accept(keyword) {
		return nil
	}
	return p.expr()
}

func (p *Parser) selectList(s *Select) {
	p.selectHints()
	s.Distinct = p.accept("distinct") || p.acceptIn(MySQL, "distinctrow")
	if !s.Distinct {
		p.accept("all")
	} else if p.acceptIn(PostgresLike, "on") {
		s.Others = p.parenthesizedList()
	}
	p.selectHints()
	for more := p.dialect != Postgres || !p.is("from"); more; more = p.comma() { // EXISTS (SELECT FROM t)
		s.Items = p.items.Append(s.Items, Item{})
		p.item(&s.Items[len(s.Items)-1])
	}
}

func (p *Parser) selectHints() {
	for more := p.dialect == MySQL; more; {
		more = p.acceptOne("straight_join", "sql_small_result", "sql_big_result", "sql_buffer_result", "sql_no_cache")
	}
}

func (p *Parser) item(item *Item) {
	if item.Start = p.tok.Start; p.atStar() {
		item.Star = p.star()
		item.End = p.end()
		return
	}
	if p.dialect == DuckDB && p.after(1).Key == ":" {
		item.Alias = p.name()
		p.advance()
	}
	item.Expr = p.expr()
	if item.End = p.end(); !item.Alias.Present() {
		item.Bare = p.alias(&item.Alias)
	}
}

// atStar reports whether * or a.b.* follows.
func (p *Parser) atStar() bool {
	i := p.next
	for (p.tokens[i].Kind == WordToken || p.tokens[i].Kind == NameToken) && p.tokens[i+1].Key == "." {
		i += 2
	}
	return p.tokens[i].Key == "*"
}

func (p *Parser) star() *Star {
	s := &Star{}
	if !p.is("*") {
		p.needName("a name")
		s.Table = p.path()
		p.expect(".")
	}
	p.expect("*")
	if p.acceptIn(DuckDB, "exclude") {
		p.oneOrList(func() {
			p.needName("a name")
			s.Exclude = append(s.Exclude, p.path())
		})
	}
	if p.acceptIn(DuckDB, "replace") {
		p.oneOrList(func() {
			e := p.expr()
			p.expect("as")
			s.Replace = append(s.Replace, Item{Expr: e, Alias: p.name()})
		})
	}
	if p.acceptIn(DuckDB, "rename") {
		p.oneOrList(func() {
			old := p.name()
			p.expect("as")
			s.Rename = append(s.Rename, old, p.name())
		})
	}
	return s
}

func (p *Parser) oneOrList(read func()) {
	if !p.accept("(") {
		read()
		return
	}
	for more := true; more; more = p.comma() {
		read()
	}
	p.expect(")")
}

func (p *Parser) groupBy(s *Select) {
	if s.GroupAll = p.acceptIn(DuckDB, "all"); s.GroupAll {
		return
	}
	if p.dialect.In(Postgres | Trino) {
		p.acceptOne("all", "distinct")
	}
	hasSets := p.groupings(s)
	if rollup := p.dialect == MySQL && p.acceptAll("with", "rollup"); !rollup && !hasSets {
		s.GroupEnd = p.end()
	}
}

// groupings flattens grouping sets: it matters only which keys there are.
func (p *Parser) groupings(s *Select) (hasSets bool) {
	p.enter()
	for more := true; more; more = p.comma() {
		switch {
		case p.acceptAll("(", ")"):
		case p.dialect != SQLite && (p.acceptAll("grouping", "sets", "(") || p.acceptAll("rollup", "(") || p.acceptAll("cube", "(")):
			p.groupings(s)
			p.expect(")")
			hasSets = true
		default:
			s.GroupBy = p.exprLists.Append(s.GroupBy, p.expr())
			_ = p.dialect == MySQL && p.acceptOne("asc", "desc")
		}
	}
	p.leave()
	return hasSets
}

func (p *Parser) orderBy() (orders []Order) {
	for more := p.acceptAll("order", "by"); more; more = p.comma() {
		var o Order
		if !p.acceptIn(DuckDB, "all") {
			o.Expr = p.expr()
		}
		o.Descending = p.accept("desc") || p.acceptAll("using", ">")
		_ = o.Descending || p.accept("asc") || p.acceptAll("using", "<")
		if p.accept("nulls") {
			p.expectOne("first", "last")
		}
		orders = p.orders.Append(orders, o)
	}
	return orders
}

func (p *Parser) appendOrderBy(exprs []*Expr) []*Expr {
	for _, o := range p.orderBy() {
		if o.Expr != nil {
			exprs = p.exprLists.Append(exprs, o.Expr)
		}
	}
	return exprs
}

func (p *Parser) limits(q *Query) {
	for limited := false; ; {
		switch {
		case !limited && p.accept("limit"):
			limited = true
			if p.accept("all") {
				continue
			}
			if following := p.after(1).Key; p.dialect == DuckDB && (following == "percent" || following == "%" && p.after(2).Kind != NumberToken) {
				q.Limit = p.node(Blob, p.tok.Start, "%") // a share of the rows is no plain number
				p.sampleSize()
			} else if q.Limit = p.expr(); p.acceptIn(SQLite|MySQL, ",") {
				q.Offset, q.Limit = q.Limit, p.expr()
			}
		case q.Offset == nil && p.accept("offset"):
			q.Offset = p.expr()
			p.acceptOne("rows", "row")
		case !limited && p.acceptIn(All&^SQLite, "fetch"):
			limited = true
			q.Limit = p.fetch()
		default:
			return
		}
	}
}

func (p *Parser) fetch() *Expr {
	p.expectOne("first", "next")
	count := p.node(Number, p.tok.Start, "1")
	if !p.is("row") && !p.is("rows") {
		count = p.exprAbove(prefixLevel)
	}
	p.expectOne("rows", "row")
	if !p.acceptAll("with", "ties") {
		p.expect("only")
	}
	return count
}
