package syntax

import "strings"

// keywordExpr reads an expression that starts with a keyword, or returns nil.
func (p *Parser) keywordExpr() *Expr {
	t, following := p.tok, p.after(1)
	switch t.Key {
	case "null":
		return p.node(Null, p.advance().Start, "")
	case "true", "false":
		if p.dialect != SQLite { // where a column of that name comes first
			return p.node(Bool, p.advance().Start, t.Key)
		}
	case "case":
		return p.caseExpr()
	case "cast", "try_cast":
		if following.Key == "(" && (t.Key == "cast" || p.dialect.In(DuckDB|Trino)) {
			return p.cast()
		}
	case "convert":
		if following.Key == "(" && p.dialect == MySQL {
			return p.cast()
		}
	case "exists":
		if following.Key == "(" {
			return p.queryExpr(Exists, p.advance().Start)
		}
	case "array", "row", "map":
		return p.constructor()
	case "interval":
		return p.interval()
	}
	if following.Kind == StringToken || following.Key == "with" || following.Key == "without" || following.Key == "precision" {
		return p.typedLiteral()
	}
	return nil
}

func (p *Parser) constructor() *Expr {
	t, following := p.tok, p.after(1).Key
	switch {
	case t.Key == "array" && following == "[":
		return p.array(p.advance().Start)
	case t.Key == "array" && following == "(" && p.dialect.In(PostgresLike):
		return p.node(Row, p.advance().Start, "array", p.queryExpr(Subquery, t.Start))
	case t.Key == "row" && following == "(" && p.dialect != SQLite:
		e := p.node(Row, p.advance().Start, "")
		e.Args = p.parenthesizedList()
		return e
	case p.acceptAll("map", "{"):
		e := p.node(Row, t.Start, "struct")
		for more := !p.is("}"); more; more = p.comma() {
			p.addArg(e, p.expr())
			p.expect(":")
			p.addArg(e, p.expr())
		}
		p.expect("}")
		return e
	}
	return nil
}

// typedLiteral reads DATE '2024-01-01' and its like. In SQLite and MySQL most
// such pairs are a column and its alias.
func (p *Parser) typedLiteral() *Expr {
	t := p.tok
	temporal := t.Key == "date" || t.Key == "time" || t.Key == "timestamp"
	switch {
	case p.dialect == SQLite, !p.atName():
		return nil
	case p.after(1).Kind != StringToken && (p.dialect == MySQL || !temporal && t.Key != "double"):
		return nil
	case p.dialect == MySQL && charsetIntroducers[t.Key]:
		p.advance()
		return p.stringLiteral()
	case p.dialect == MySQL && t.Key[0] == '_': // a column and its alias, unless the server has such a character set
		fail(Unsupported, t.Start, "this character set is not supported before a string")
	case p.dialect == MySQL && !temporal:
		return nil
	}
	return p.node(Cast, t.Start, p.typeName(), p.stringLiteral())
}

var charsetIntroducers = setOf(`_utf8 _utf8mb3 _utf8mb4 _latin1 _ascii _binary`)

func (p *Parser) interval() *Expr {
	switch following := p.after(1); {
	case p.dialect == MySQL, p.dialect != SQLite && following.Kind == StringToken:
	case p.dialect == DuckDB && (following.Kind == NumberToken || following.Kind == ParamToken || following.Key == "("):
	case p.dialect == Trino && (following.Key == "-" || following.Key == "+") && p.after(2).Kind == StringToken:
	default:
		return nil
	}
	e := p.node(Interval, p.advance().Start, "")
	switch {
	case p.dialect == MySQL:
		p.addArg(e, p.expr())
	case p.acceptIn(Trino, "-"):
		p.addArg(e, p.node(Prefix, e.Pos, "-", p.primary()))
	default:
		p.acceptIn(Trino, "+")
		p.addArg(e, p.primary())
	}
	if e.Text = p.intervalUnits(); e.Text == "" && p.dialect.In(MySQL|Trino) {
		if p.dialect == MySQL && startsWithRow(e.Args[0]) {
			fail(Unsupported, e.Pos, "the function INTERVAL is not supported")
		}
		p.unexpected("a unit such as DAY")
	}
	return e
}

// startsWithRow recognizes the (x, 1, 2) of INTERVAL(x, 1, 2) + 1.
func startsWithRow(e *Expr) bool {
	for (e.Kind == Infix || e.Kind == Compare || e.Kind == Logic) && len(e.Args) > 0 {
		e = e.Args[0]
	}
	return e.Kind == Row
}

func (p *Parser) intervalUnits() string {
	if !timeUnits[p.tok.Key] {
		return ""
	}
	unit := p.advance().Key
	if p.is("to") && timeUnits[p.after(1).Key] {
		p.advance()
		p.advance()
	}
	return unit
}

func (p *Parser) caseExpr() *Expr {
	e := p.node(Case, p.advance().Start, "")
	if !p.is("when") {
		e.Operand = p.expr()
	}
	p.expect("when")
	for more := true; more; more = p.accept("when") {
		p.addArg(e, p.expr())
		p.expect("then")
		p.addArg(e, p.expr())
	}
	if p.accept("else") {
		p.addArg(e, p.expr())
	}
	p.expect("end")
	return e
}

// call reads what follows a function's name.
func (p *Parser) call(path []Name) *Expr {
	e := p.node(Call, path[0].Start, "")
	e.Path, p.calls = path, append(p.calls, e)
	name := path[len(path)-1].Key
	var c Clauses
	p.expect("(")
	switch {
	case p.accept("*"):
		c.Star = true
	case p.startsQuery(p.next) && !p.is("(") && name != "trim":
		p.unexpected("an expression")
	case !p.is(")") && !p.is("order"):
		if c.Distinct = p.accept("distinct"); !c.Distinct {
			p.accept("all")
		}
		p.arguments(e, name)
	}
	if !p.accept(")") {
		p.nullTreatment()
		c.Others = p.appendOrderBy(nil)
		p.nullTreatment()
		p.argumentOptions(e, name)
		p.expect(")")
	}
	if p.tok.Kind == WordToken {
		p.callClauses(e, &c, name)
	}
	if c.Star || c.Distinct || c.Others != nil || c.Within != nil || c.Filter != nil || c.Over.End > 0 {
		e.Clauses = p.clauses.New()
		*e.Clauses = c
	}
	return e
}

func (p *Parser) nullTreatment() {
	_ = p.acceptAll("ignore", "nulls") || p.acceptAll("respect", "nulls")
}

func (p *Parser) arguments(e *Expr, name string) {
	if p.dialect != SQLite && p.standardArguments(e, name) {
		return
	}
	for more := true; more; more = p.comma() {
		if key := p.after(1).Key; key == "=>" || key == ":=" {
			p.namedArgument(name)
		}
		p.addArg(e, p.argument(name, len(e.Args)))
		if strings.HasPrefix(name, "json_object") && p.dialect.In(Postgres|Trino) && p.acceptOne(":", "value") {
			p.addArg(e, p.expr())
		}
	}
}

// namedArgument takes "name :=". Where arguments have different roles, a name
// could put a value where the guard takes it for a mere setting.
func (p *Parser) namedArgument(function string) {
	if !namedArgumentTakers[function] {
		fail(Unsupported, p.tok.Start, "named arguments are not supported here")
	}
	p.labelToken()
	p.advance()
}

var namedArgumentTakers = setOf(`make_date make_interval make_time make_timestamp make_timestamptz struct_insert
	struct_pack union_value unnest`)

// standardArguments reads the calls whose arguments are set apart by keywords.
func (p *Parser) standardArguments(e *Expr, name string) bool {
	switch name {
	case "extract":
		if p.tok.Kind == StringToken {
			p.addArg(e, p.stringLiteral())
		} else {
			p.addArg(e, p.keyword())
		}
		p.expect("from")
		p.addArg(e, p.expr())
	case "timestampdiff", "timestampadd", "get_format":
		p.addArg(e, p.keyword())
		p.expect(",")
		e.Args = p.exprList(e.Args)
	case "position":
		p.addArg(e, p.exprAbove(lessLevel))
		p.expectOne("in", ",")
		p.addArg(e, p.expr())
	case "substring", "substr", "overlay":
		for more := true; more; more = p.acceptOne(",", "from", "for", "placing") {
			if p.addArg(e, p.expr()); p.tok.Kind == WordToken {
				e.Text = "keywords"
			}
		}
	case "trim":
		p.acceptOne("both", "leading", "trailing")
		p.accept("from")
		if e.Args = p.exprList(nil); p.accept("from") {
			e.Args = append(p.exprLists.Copy(p.expr()), e.Args...)
		}
	default:
		return false
	}
	return true
}

func (p *Parser) keyword() *Expr {
	t := p.expectKind(WordToken, "a unit such as DAY")
	return p.node(Keyword, t.Start, t.Key)
}

func (p *Parser) argument(function string, index int) *Expr {
	if p.dialect != Trino && (p.dialect != DuckDB || index == 0 || !lambdaTakers[function]) {
		return p.expr()
	}
	pos := p.tok.Start
	var parameters []Name
	switch {
	case p.after(1).Key == "->":
		parameters = p.names.Copy(p.name())
		p.advance()
	case p.is("(") && p.tokens[p.tok.closer+1].Key == "->":
		parameters = p.nameList()
		p.advance()
	case p.after(1).Kind == WordToken && p.acceptIn(DuckDB, "lambda"):
		for more := true; more; more = p.accept(",") {
			parameters = p.names.Append(parameters, p.name())
		}
		p.expect(":")
	default:
		return p.expr()
	}
	e := p.node(Lambda, pos, "", p.expr())
	e.Path = parameters
	return e
}

// argumentOptions reads what may stand between the arguments and ")".
func (p *Parser) argumentOptions(e *Expr, name string) {
	switch {
	case p.is(")"):
	case name == "group_concat" && p.dialect == MySQL:
		if p.accept("separator") {
			p.addArg(e, p.stringLiteral())
		}
		if p.accept("limit") {
			p.expectKind(NumberToken, "a number")
		}
	case name == "char" && p.acceptIn(MySQL, "using"):
		p.labelToken()
	case name == "listagg" && p.acceptAll("on", "overflow"):
		if !p.accept("error") {
			p.expect("truncate")
			if p.tok.Kind == StringToken {
				p.addArg(e, p.stringLiteral())
			}
			_ = p.acceptAll("with", "count") || p.acceptAll("without", "count")
		}
	case strings.HasPrefix(name, "json_") && p.dialect != SQLite:
		if p.dialect.In(Postgres|Trino) && p.accept("passing") {
			p.jsonVariables(e)
		}
		_ = p.acceptAll("null", "on", "null") || p.acceptAll("absent", "on", "null")
		if p.accept("returning") {
			p.typeName()
		}
		p.jsonBehaviours()
	}
}

// jsonVariables reads what follows PASSING.
func (p *Parser) jsonVariables(e *Expr) {
	for more := true; more; more = p.accept(",") {
		p.addArg(e, p.expr())
		p.expect("as")
		p.labelToken()
	}
}

func (p *Parser) jsonBehaviours() {
	if p.acceptOne("with", "without") {
		p.acceptOne("conditional", "unconditional")
		p.accept("array")
		p.expect("wrapper")
	}
	if p.acceptAll("keep", "quotes") || p.acceptAll("omit", "quotes") {
		p.acceptAll("on", "scalar", "string")
	}
	for p.acceptAll("null", "on") || p.acceptAll("error", "on") || p.acceptAll("empty", "array", "on") || p.acceptAll("false", "on") {
		p.expectOne("empty", "error", "null")
	}
	if p.is("default") {
		fail(Unsupported, p.tok.Start, "DEFAULT is not supported in a JSON function")
	}
}

// callClauses reads what may follow a call's ")".
func (p *Parser) callClauses(e *Expr, c *Clauses, name string) {
	if name == "match" && p.dialect == MySQL && p.acceptAll("against", "(") {
		p.addArg(e, p.exprAbove(lessLevel))
		_ = p.acceptAll("in", "boolean", "mode") || p.acceptAll("in", "natural", "language", "mode")
		p.acceptAll("with", "query", "expansion")
		p.expect(")")
	}
	if p.acceptAll("within", "group", "(") {
		if c.Within = p.orderBy(); c.Within == nil || c.Within[0].Expr == nil {
			p.unexpected("ORDER BY")
		}
		p.expect(")")
	}
	if p.acceptAll("filter", "(") {
		if !p.accept("where") && p.dialect != DuckDB {
			p.unexpected("WHERE")
		}
		c.Filter = p.expr()
		p.expect(")")
	}
	p.nullTreatment()
	if !p.is("over") {
		return
	}
	if c.Over.Start = p.advance().End; p.is("(") {
		c.Others = p.window(c.Others)
	} else {
		p.name()
	}
	c.Over.End = p.end()
}
