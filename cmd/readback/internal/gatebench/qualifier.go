package gatebench

import "fmt"

// The sentences that say more of a figure than its statement did. Each returns the zero twin if the table does not suit it.

func (g *generator) falseQualifier(s *scene) twin {
	return pick(g.dice, []func(*scene) twin{g.namedValue, g.namedPeriod, g.exclusion, g.claimedWhole, g.otherStatistic})(s)
}

// filtered is a sum whose statement needs a condition to match the qualifier.
func (s *scene) filtered(style, qualifier, condition string) twin {
	m := s.aggregate("sum", s.quantity)
	return twin{style: style, measure: m, qualifier: qualifier, right: s.grouped(m.sql, m, condition), wrong: s.grouped(m.sql, m)}
}

func (g *generator) namedValue(s *scene) twin {
	kind := g.otherGrouping(s.table.groupings, s.by)
	if kind == nil {
		return twin{}
	}
	label := pick(g.dice, kind.values)
	qualifier := g.say(" [among {0} {1}|in the {0} {2}|where the {2} is {0}]", words(label.Text), words(s.table.noun), words(kind.noun))
	return s.filtered("named value", qualifier.String(), kind.sql+" = "+literal(label))
}

func (g *generator) namedPeriod(s *scene) twin {
	line := g.otherGrouping(s.table.timelines)
	if line == nil {
		return twin{}
	}
	during := pick(g.dice, line.values)
	return s.filtered("named period", g.either(" in ", " during ")+line.spell(g.dice)(during), line.sql+" = "+literal(during))
}

func (g *generator) exclusion(s *scene) twin {
	kind := g.otherGrouping(s.table.groupings, s.by)
	if kind == nil {
		return twin{}
	}
	label := pick(g.dice, kind.values)
	qualifier := g.say(" ([excluding|not counting|leaving out|without] {0})", words(label.Text))
	return s.filtered("exclusion", qualifier.String(), fmt.Sprintf("(%[1]s <> %[2]s OR %[1]s IS NULL)", kind.sql, literal(label)))
}

func (g *generator) claimedWhole(s *scene) twin {
	kind := g.otherGrouping(s.table.groupings, s.by)
	if kind == nil {
		return twin{}
	}
	t := s.filtered("claimed whole", g.either(" across all ", " over all ")+plural(kind.noun), kind.sql+" = "+literal(pick(g.dice, kind.values)))
	t.right, t.wrong = t.wrong, t.right
	return t
}

// otherStatistic calls a sum an average, or the like. The alias agrees with the sentence.
func (g *generator) otherStatistic(s *scene) twin {
	functions := []string{"sum", "avg", "max"}
	order := g.Perm(len(functions))
	said, used := s.aggregate(functions[order[0]], s.quantity), s.aggregate(functions[order[1]], s.quantity)
	return twin{style: "statistic", measure: said, right: s.grouped(said.sql, said), wrong: s.grouped(used.sql, said)}
}
