package semantic

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/units"
)

// roster returns the members of an entity that the viewer may see. If there
// are too many for one result, it returns those whose names hold a word that is sought.
func (c *Catalog) roster(ctx context.Context, a Access, e *catalog.Entity, sought []string) ([]listed, error) {
	if c.schema != nil && !c.mayRead(a.Viewer, c.table(e.Table)) {
		return nil, nil
	}
	members, cut, err := c.readMembers(ctx, a, e, "")
	if err != nil || !cut {
		return members, err
	}
	found, sure := map[string]listed{}, map[string]bool{}
	for _, search := range narrowings(e, sought) {
		members, cut, err := c.readMembers(ctx, a, e, likePattern(search, accentable))
		if cut {
			members, cut, err = c.readMembers(ctx, a, e, likePattern(search, ""))
		}
		if err != nil {
			return nil, err
		}
		if len(search) == 1 {
			sure[search[0]] = !cut
		}
		for _, m := range members {
			m.sure = sure
			found[m.Key.String()] = m
		}
	}
	return slices.Collect(maps.Values(found)), nil
}

// narrowings returns runs of words to search for: each word, each pair of
// neighbours, and the keys of the members that have one in an alias.
func narrowings(e *catalog.Entity, sought []string) [][]string {
	var searches [][]string
	for i := range sought {
		searches = append(searches, sought[i:i+1])
		if i > 0 {
			searches = append(searches, sought[i-1:i+1])
		}
	}
	asked := " " + strings.Join(sought, " ") + " "
	for key, aliases := range e.Aliases {
		if slices.ContainsFunc(aliases, func(alias string) bool { return strings.Contains(asked, " "+words.Fold(alias)+" ") }) {
			searches = append(searches, words.Texts(key))
		}
	}
	return searches
}

// readMembers reads the members whose key or label matches a LIKE pattern, or with "" all of them.
func (c *Catalog) readMembers(ctx context.Context, a Access, e *catalog.Entity, like string) (members []listed, cut bool, err error) {
	s := newStatement(a.Dialect)
	key, label := c.columnSQL(s.dialect, e.Table, e.Key), c.columnSQL(s.dialect, e.Table, e.Label)
	columns, where := key, key+" IS NOT NULL"
	if label != key {
		columns += ", max(" + label + ")"
	}
	if like != "" {
		pattern := s.bind(units.TextCell(like))
		where += fmt.Sprintf(" AND (lower(%s) LIKE %s OR lower(%s) LIKE %[2]s)", s.asText(key), pattern, s.asText(label))
	}
	// Short names come first, so that a name which is also part of many others is not cut off.
	sql, args := s.finish(fmt.Sprintf("SELECT %s FROM %s WHERE %s GROUP BY 1 ORDER BY min(length(%s)), 1",
		columns, c.tableSQL(s.dialect, e.Table), where, s.asText(label)))
	result, err := a.Query(ctx, sql, args...)
	for _, row := range result.Rows {
		members = append(members, list(e, row[0], row[len(row)-1]))
	}
	return members, result.Cut, err
}

// accentable are the letters that most often have an accent in the data, where the name that is sought has none.
const accentable = "aeiouycnsz"

// likePattern matches text that holds the words sought, which have only letters and digits.
// The letters in wild match any, as do those whose case an engine may not fold.
func likePattern(sought []string, wild string) string {
	return "%" + strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.IsLower(r) || strings.ContainsRune(wild, r) {
			return '_'
		}
		return r
	}, strings.Join(sought, "%")) + "%"
}
