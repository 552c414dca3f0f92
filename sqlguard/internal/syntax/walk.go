package syntax

// Walk calls visit for e and, if that returns true, walks each expression in it.
// It does not enter subqueries.
func Walk(e *Expr, visit func(*Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	Walk(e.Operand, visit)
	for _, arg := range e.Args {
		Walk(arg, visit)
	}
	if c := e.Clauses; c != nil {
		Walk(c.Filter, visit)
		for _, o := range c.Within {
			Walk(o.Expr, visit)
		}
		for _, other := range c.Others {
			Walk(other, visit)
		}
	}
}

// Conjuncts returns the conditions that e joins with AND: e alone if it is no AND, and none if it is nil.
func Conjuncts(e *Expr) (list []*Expr) {
	Walk(e, func(e *Expr) bool {
		isAnd := e.Kind == Logic && e.Text == "and"
		if !isAnd {
			list = append(list, e)
		}
		return isAnd
	})
	return list
}
