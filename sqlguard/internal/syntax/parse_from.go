package syntax

func (p *Parser) fromList() []*From {
	list := p.joins(p.fromLists.Append(nil, p.fromItem()))
	for p.comma() {
		from := p.fromItem()
		if from.Comma = true; p.dialect == SQLite {
			p.joinCondition(from)
		}
		list = p.joins(p.fromLists.Append(list, from))
	}
	return list
}

// joins appends the tables that are joined to those in list.
func (p *Parser) joins(list []*From) []*From {
	p.enter()
	for {
		first, second := p.tok.Key, p.after(1).Key
		join, natural, ok := p.joinOperator()
		if !ok {
			p.leave()
			return list
		}
		from := p.fromItem()
		needsCondition := p.dialect.In(PostgresLike|Trino) && first != "cross" && !natural && first != "positional"
		if needsCondition && !p.is("on") && !p.is("using") { // a JOIN b JOIN c ON x ON y
			from = &From{Span: from.Span, Group: p.joins([]*From{from})}
		}
		from.Join, from.Natural = join, natural
		from.ByOrder = first == "asof" || first == "positional" || natural && second == "asof"
		p.joinCondition(from)
		list = p.fromLists.Append(list, from)
	}
}

func (p *Parser) joinCondition(from *From) {
	if from.On = p.clause("on"); from.On == nil && p.after(1).Key == "(" && p.accept("using") {
		if from.Using = p.nameList(); p.dialect == Postgres && p.is("as") {
			fail(Unsupported, p.tok.Start, "an alias for USING is not supported")
		}
	}
}

func (p *Parser) joinOperator() (join Join, natural, ok bool) {
	if p.accept("join") || p.acceptAll("inner", "join") || p.acceptIn(MySQL, "straight_join") {
		return Inner, false, true
	}
	if p.tok.Kind != WordToken || p.is("where") {
		return Inner, false, false
	}
	start := p.next
	natural = p.accept("natural")
	_ = p.dialect == DuckDB && p.acceptOne("asof", "positional")
	switch {
	case p.accept("left"):
		join = Left
	case p.accept("right"):
		join = Right
	case p.accept("full"):
		join = Full
	case p.dialect == DuckDB && p.acceptOne("semi", "anti"):
		join = Semi
	default:
		p.acceptOne("inner", "cross")
	}
	if join != Inner {
		p.accept("outer")
	}
	if p.next == start {
		return Inner, false, false
	}
	p.expect("join")
	return join, natural, true
}

func (p *Parser) fromItem() *From {
	from, start := p.froms.New(), p.tok.Start
	from.Lateral = p.acceptIn(All&^SQLite, "lateral")
	from.Start = p.tok.Start
	switch {
	case p.atSubquery():
		from.Query = p.subquery()
	case p.dialect == DuckDB && p.is("values") && p.after(1).Key == "(":
		from.Query = &Query{Terms: []*Term{p.term()}}
	case p.accept("("):
		if otherStatements[p.tok.Key] && !p.atName() {
			p.term()
		}
		from.Group = p.fromList()
		p.expect(")")
	case p.is("table") && p.after(1).Key == "(":
		fail(Unsupported, p.tok.Start, "TABLE functions are not supported")
	default:
		p.tableOrCall(from)
		if from.Table != nil && p.after(1).Key == "(" && p.acceptIn(MySQL, "partition") {
			p.nameList()
			from.End, from.Written.End = p.end(), p.end()
		}
		from.Ordinality = from.Call != nil && p.acceptAll("with", "ordinality")
	}
	if p.alias(&from.Alias); from.Alias.Present() && p.is("(") && p.dialect != SQLite {
		from.Columns = p.columnDefinitions()
	}
	if from.Table != nil {
		p.indexHints(from)
	}
	if from.Sampled = p.acceptIn(PostgresLike|Trino, "tablesample"); from.Sampled {
		p.sample()
	}
	if p.dialect == DuckDB && p.is("pivot") {
		p.pivotClause(start, from)
	}
	return from
}

func (p *Parser) tableOrCall(from *From) {
	from.Start = p.tok.Start
	p.acceptIn(Postgres, "only")
	from.Written.Start = from.Start
	isString := p.tok.Kind == StringToken && p.dialect.In(SQLite|DuckDB)
	if !isString {
		p.needName("a name")
	}
	path := p.path()
	if isString {
		path[0].Quote = '\''
	}
	switch {
	case !p.is("("):
		from.Table = path
	case p.dialect.In(MySQL|Postgres) && len(path) == 1 && path[0].Key == "json_table":
		p.jsonTable(from, path)
	default:
		from.Call = p.call(path)
	}
	from.End, from.Written.End = p.end(), p.end()
}

// columnDefinitions reads (a, b), or (a int, b text) after a function that returns records.
func (p *Parser) columnDefinitions() (names []Name) {
	p.expect("(")
	for more := true; more; more = p.comma() {
		names = p.names.Append(names, p.name())
		if p.dialect == Postgres && p.tok.Kind == WordToken {
			p.typeName()
		}
	}
	p.expect(")")
	return names
}

// jsonTable reads JSON_TABLE(doc, path COLUMNS (...)), without defaults.
func (p *Parser) jsonTable(from *From, path []Name) {
	from.Call = p.node(Call, from.Start, "")
	p.expect("(")
	from.Call.Path, from.Call.Args = path, p.exprLists.Copy(p.expr())
	p.expect(",")
	p.jsonColumns(from)
	p.expect(")")
}

func (p *Parser) jsonColumns(from *From) {
	if p.expectKind(StringToken, "a path"); p.acceptIn(Postgres, "as") {
		p.name()
	}
	if p.acceptIn(Postgres, "passing") {
		p.jsonVariables(from.Call)
	}
	p.expect("columns")
	p.expect("(")
	for more := true; more; more = p.comma() {
		if p.acceptAll("nested", "path") || p.after(1).Kind == StringToken && p.accept("nested") {
			p.jsonColumns(from)
			continue
		}
		from.Columns = p.names.Append(from.Columns, p.name())
		if !p.acceptAll("for", "ordinality") {
			if p.typeName(); p.accept("collate") {
				p.labelToken()
			}
			p.accept("exists")
			if p.accept("path") {
				p.expectKind(StringToken, "a path")
			}
			p.jsonBehaviours()
		}
	}
	p.expect(")")
}

func (p *Parser) indexHints(from *From) {
	start := p.tok.Start
	switch {
	case p.dialect == SQLite && p.acceptAll("indexed", "by"):
		p.name()
	case p.dialect == SQLite && p.acceptAll("not", "indexed"):
	default:
		for p.dialect == MySQL && p.acceptOne("use", "force", "ignore") {
			p.expectOne("index", "key")
			if p.accept("for") && !p.acceptAll("order", "by") && !p.acceptAll("group", "by") {
				p.expect("join")
			}
			p.nameList()
		}
	}
	if p.tok.Start > start {
		from.Hint = Span{start, p.end()}
	}
}

// sample reads what follows TABLESAMPLE or USING SAMPLE. Its sizes are plain numbers.
func (p *Parser) sample() {
	if p.acceptOne("bernoulli", "system", "reservoir") {
		p.expect("(")
		p.sampleSize()
		p.expect(")")
	} else {
		p.oneOrList(p.sampleSize)
		if p.acceptIn(DuckDB, "(") {
			if p.expectOne("bernoulli", "system", "reservoir"); p.accept(",") {
				p.sampleSize()
			}
			p.expect(")")
		}
	}
	if p.accept("repeatable") {
		p.oneOrList(p.sampleSize)
	}
}

func (p *Parser) sampleSize() {
	p.expectKind(NumberToken, "a number")
	p.acceptOne("%", "percent", "rows")
}
