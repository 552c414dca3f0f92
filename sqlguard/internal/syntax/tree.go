package syntax

// A Span is a range of bytes in the text.
type Span struct{ Start, End int }

// A Name is an identifier. The zero Name is an absent one.
type Name struct {
	Span
	Text  string // without quotes
	Key   string // equal for names that the engine takes to be the same
	Quote byte   // the opening quote, or 0
}

// Present reports whether the name was written.
func (n *Name) Present() bool { return n.End > 0 }

// A Statement is a parsed text.
type Statement struct {
	Span   // without the comments and semicolon around it
	Query  *Query
	Params []Token // in the order of the text
	Calls  []*Expr // those with parentheses, likewise
	// Expansion, if set, writes out a PIVOT. Query is then incomplete: parse the new text.
	Expansion *Expansion
	// Search is where SQLite's full-text operator MATCH stands, or 0.
	Search int
}

// A Query is one or more terms joined by set operators.
type Query struct {
	Span
	With          []*CTE
	Recursive     bool
	Terms         []*Term
	OrderBy       []Order
	Limit, Offset *Expr
}

// A CTE is one entry of WITH.
type CTE struct {
	Span
	Name    Name
	Columns []Name
	Query   *Query
	Added   []Name // the columns of SEARCH and CYCLE
}

// A Term is a SELECT, a VALUES list or a query in parentheses.
type Term struct {
	Pos    int
	Op     string // what joins it to those before: "", "union", "intersect" or "except"
	All    bool
	ByName bool
	Select *Select
	Rows   []*Expr // each a Row
	Query  *Query
}

// A Select is one SELECT, without what may follow a set operation.
type Select struct {
	Span
	FromList               Span
	Distinct               bool
	Items                  []Item
	From                   []*From
	Where, Having, Qualify *Expr
	GroupBy                []*Expr
	GroupAll               bool
	GroupEnd               int // where GROUP BY ends, if it has no grouping sets
	Sampled                bool
	Others                 []*Expr // of DISTINCT ON and WINDOW
}

// An Item is one entry of a select list.
type Item struct {
	Span
	Expr  *Expr // nil for a star
	Alias Name
	Bare  bool // the alias has no AS
	Star  *Star
}

// A Star is * or t.*, with DuckDB's changes to it.
type Star struct {
	Table   []Name
	Exclude [][]Name // each a column, perhaps with its table
	Replace []Item
	Rename  []Name // old, new, old, new
}

// An Order is a sort key. Expr is nil for ORDER BY ALL.
type Order struct {
	Expr       *Expr
	Descending bool
}

// A Join says which side's rows a join keeps regardless.
type Join uint8

// The joins.
const (
	Inner Join = iota // also a comma, and CROSS JOIN
	Left
	Right
	Full
	Semi // also ANTI: the right side gives no columns
)

// A From is one entry of a FROM clause, and how it joins those before. One of
// Table, Call, Query and Group is set.
type From struct {
	Span         // of a table's name
	Written Span // the name, with ONLY or PARTITION
	Table   []Name
	Call    *Expr
	Query   *Query
	Group   []*From // a join in parentheses
	Alias   Name
	Columns []Name

	Lateral    bool
	Ordinality bool
	Sampled    bool
	Hint       Span // INDEXED BY, USE INDEX
	// Whole is set where the table stands for a query: "x IN t", "TABLE t".
	// Span then covers all that SELECT * FROM t would replace.
	Whole, Parenthesize bool

	Join    Join
	Comma   bool
	Natural bool
	ByOrder bool // ASOF or POSITIONAL: which row matches depends on the other rows
	On      *Expr
	Using   []Name
}

// A Kind is a kind of Expr.
type Kind uint8

// The kinds of expression, with the fields that each uses.
const (
	Null     Kind = iota
	Bool          // Text
	Number        // Text
	String        // Text
	Blob          //
	Keyword       // Text: an argument such as the YEAR of EXTRACT
	Param         // Index into Statement.Params
	Column        // Path
	Prefix        // Text, Args[0]
	Infix         // Text, Args[0], Args[1]
	Logic         // Text: "and", "or", "xor" or "not"; Args
	Compare       // Text, Not; Args[0] against the rest, or against Query
	Case          // Args: when, then, ..., and else if they are odd; Operand
	Cast          // Text, the type's first word; Args[0]
	Interval      // Args[0]
	Call          // Path, Args, Clauses; Text, if keywords set the arguments apart
	Row           // Args: a row, array, struct or grouping set
	Element       // Args[0] and its subscripts; Text, if it is a field
	Lambda        // Path, the parameters; Args[0]
	Subquery      // Query
	Exists        // Query
)

// An Expr is an expression.
type Expr struct {
	Span // with any parentheses around it; zero for a part that cannot stand alone
	Kind Kind
	Not  bool
	// Strict marks a Compare that is NULL where Args[0] is: unlike IS, <=> or ALL.
	Strict     bool
	Quantified bool // a Compare with ANY or ALL
	Collated   bool // COLLATE follows it
	Pos        int
	Extent     Span // of a Compare
	Index      int
	Text       string
	Path       []Name
	Args       []*Expr
	Operand    *Expr
	Query      *Query
	Clauses    *Clauses
}

// Clauses are what a call has beyond its arguments.
type Clauses struct {
	Star, Distinct bool
	Within         []Order // WITHIN GROUP
	Filter         *Expr
	Over           Span    // the window, if there is one
	Others         []*Expr // of the window, and of an ORDER BY among the arguments
}
