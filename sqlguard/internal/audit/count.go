package audit

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// doubtCount suspects a count over a join. That counts the rows of the table
// which the join repeats least, so it is wrong only if every table's are
// repeated, or if it is named for one whose rows are. Arg is nil for count(*).
func (s site) doubtCount(class builtin.Class, arg *syntax.Expr) []*doubt {
	if len(s.items) < 2 || isWindow(s.aggregate) {
		return nil
	}
	d := newDoubt(FanOut, "", "")
	d.harmed = func() (bool, error) {
		candidates, err := s.countedItems(arg)
		harmed := candidates != nil
		for _, it := range candidates {
			if harmed, err = s.repeatsRowsOf(d, it, class, arg); !harmed {
				break
			}
		}
		d.presumed = d.presumed && len(candidates) == 1
		return harmed, err
	}
	return []*doubt{d}
}

// repeatsRowsOf reports whether the site's count takes a row of an item more than once.
func (s site) repeatsRowsOf(d *doubt, it *item, class builtin.Class, arg *syntax.Expr) (bool, error) {
	g := s.grainOf(nil, plainColumns(s.groups), false)
	g.owner, g.identities = it, append([]func(*probe) []string{it.identity}, g.identities...)
	g.add(it)
	return s.repeats(d, g, class, arg)
}

// countedItems returns the items whose rows a count might be of, or nil if keys show that it is of one.
func (s site) countedItems(arg *syntax.Expr) ([]*item, error) {
	var own []*item
	if arg != nil {
		own = s.itemsOf(s.values[arg].measures)
	}
	if named := s.namedItem(arg); named != nil && all(own, func(it *item) bool { return it == named }) {
		return []*item{named}, nil
	}
	stored := filter(s.items, func(it *item) bool { return !it.invented })
	for i, it := range stored {
		isTwin := func(other *item) bool { return other.label() == it.label() }
		if len(s.closureOf(plainColumns(s.groups), it).loose()) == 0 || slices.ContainsFunc(stored[:i], isTwin) {
			return nil, nil // a table joined to itself counts pairs
		}
	}
	var candidates []*item
	for _, it := range stored {
		k := s.closureOf(nil, it)
		if err := k.learnKeys(); err != nil {
			return nil, err
		}
		if len(k.loose()) == 0 {
			return nil, nil
		}
		if all(own, func(counted *item) bool { return k.items[counted] }) {
			candidates = append(candidates, it)
		}
	}
	return candidates, nil
}

var (
	countWords   = strings.Fields("n no num number count cnt total of distinct unique")
	prepositions = strings.Fields("per by from for with in on to at")
)

// namedItem returns the table that a count is named for, or nil: by its alias, or else by its
// column. A catalogue that is looked up is none: "tracks" may be those sold.
func (s site) namedItem(arg *syntax.Expr) *item {
	named := s.namedTable()
	if s.isWholeItem() && s.countedWords() == nil && arg != nil && len(arg.Path) > 1 {
		if own := s.itemsOf(s.values[arg].measures); len(own) == 1 {
			named = own[0]
		}
	}
	if named == nil || named != s.items[0] && named.isCatalogue() {
		return nil
	}
	return named
}

func (s site) isWholeItem() bool { return s.top != nil && s.top.Expr == s.aggregate }

// countedWords returns those of a count's alias that say what it counts.
func (s site) countedWords() []string {
	return filter(nameWords(s.top.Alias.Text), func(word string) bool { return !slices.Contains(countWords, word) })
}

// namedTable returns the table that a count's alias ends in, or nil. In
// "invoice_lines" and "customer_visits" the last word is the thing counted.
func (s site) namedTable() *item {
	if !s.isWholeItem() || hasWord(s.top.Alias.Text, prepositions) {
		return nil
	}
	name := s.countedWords()
	named := filter(s.items, func(it *item) bool {
		own := nameWords(it.label())
		return it.table != nil && len(own) <= len(name) && slices.Equal(name[len(name)-len(own):], own)
	})
	if len(named) != 1 {
		return nil
	}
	return named[0]
}
