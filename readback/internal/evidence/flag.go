package evidence

import (
	"slices"
	"strings"
)

// How a flag is written when it is on, and when it is off.
var setValues, unsetValues = []string{"1", "true", "y", "yes"}, []string{"0", "false", "n", "no"}

// isFlag reports whether a statement groups its rows by a yes or a no, so that the column's own name stands for yes.
func (c *Column) isFlag() bool {
	has := func(values []string) bool {
		return slices.ContainsFunc(c.Table.Body, func(row int) bool {
			text, aliases := c.Table.Cell(row, c.Index).String(), c.Table.Index.Aliases
			isCode := aliases != nil && len(aliases(text)) > 0 // 0 for Sunday
			return slices.Contains(values, strings.ToLower(text)) && !isCode
		})
	}
	return c.GroupKey && len(c.Table.Body) == 2 && has(setValues) && has(unsetValues) && c.flagName() != ""
}

func (c *Column) flagName() string {
	var kept []string
	for _, tok := range c.Table.Index.Name(c.Name) {
		if tok.IsContent() && tok.Text != "flag" {
			kept = append(kept, tok.Text)
		}
	}
	return strings.Join(kept, " ")
}
