//go:build cgo

package native

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// A fullText is an FTS5 table, and where its rows are stored.
type fullText struct {
	columns []string
	content string   // the table that holds the rows
	stored  []string // its rowid, and then its column for each of columns
}

const word = `"(?:[^"]|"")*"|'(?:[^']|'')*'|` + "`(?:[^`]|``)*`" + `|\[[^]]*]|[^\s=]+`

// argument matches a column, as in "body UNINDEXED", or an option, as in "content = 'notes'".
var argument = regexp.MustCompile(`^\s*(` + word + `)\s*(?:(=)\s*(` + word + `))?`)

// parseFullText reads the arguments of fts5(...). It reports false for a table that stores no rows.
func parseFullText(name string, args []string) (fullText, bool) {
	var t fullText
	options := map[string]string{"content_rowid": "rowid"}
	for _, arg := range args {
		switch m := argument.FindStringSubmatch(arg); {
		case m == nil:
			return t, false
		case m[2] == "":
			t.columns = append(t.columns, unquote(m[1]))
		default:
			options[strings.ToLower(m[1])] = unquote(m[3])
		}
	}
	if content, external := options["content"]; external {
		t.content, t.stored = content, append([]string{options["content_rowid"]}, t.columns...)
		return t, content != ""
	}
	t.content, t.stored = name+"_content", []string{"id"}
	for i := range t.columns {
		t.stored = append(t.stored, fmt.Sprint("c", i))
	}
	return t, true
}

func unquote(s string) string {
	if len(s) < 2 || !strings.ContainsAny(s[:1], "\"'`[") {
		return s
	}
	last := s[len(s)-1:]
	return strings.ReplaceAll(s[1:len(s)-1], last+last, last)
}

func (t fullText) declaration() string { return "CREATE TABLE x(" + list("", t.columns) + ")" }

// scan qualifies each column, or SQLite would read a missing one as a string.
func (t fullText) scan() string {
	return "SELECT " + list("t.", t.stored) + " FROM main." + backend.QuoteName(t.content) + " AS t"
}

func list(prefix string, names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = prefix + backend.QuoteName(name)
	}
	return strings.Join(quoted, ", ")
}
