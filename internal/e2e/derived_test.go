package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/sqlguard"
)

const people = `CREATE TABLE people (name TEXT, contact TEXT, reach TEXT, card_number BIGINT, note TEXT, joined TEXT)`

// A derivation is an expression over people, and the first cell that the model may get.
type derivation struct{ expression, want string }

const hidden = "[hidden-1]"

var derivations = map[sqlguard.Dialect][]derivation{
	"": {
		{"substr(contact, 1, 7)", hidden},
		{"substr(contact, 2)", hidden},
		{"replace(contact, '@', ' at ')", hidden},
		{"replace(contact, '@', '.')", hidden},
		{"max(replace(upper(contact), '@', ''))", hidden},
		{"(SELECT substr(c, 1, 3) FROM (SELECT contact AS c FROM people) p LIMIT 1)", hidden},
		{"replace(reach, '-', 'x')", hidden},
		{"card_number % 100000000", hidden},
		{"sum(card_number)", hidden},
		{"round(card_number, -1)", hidden},
		{"card_number + 0", hidden},
		{"1.0 * card_number", hidden},
		{"round(CASE WHEN name = 'Pat' THEN card_number END, -1)", hidden},
		{"max(round(CASE WHEN name = 'Pat' THEN card_number END, -1))", hidden},
		{"(SELECT c FROM (SELECT round(card_number, -2) AS c FROM people WHERE name = 'Pat') p)", hidden},
		{"coalesce(card_number, 0)", "[card-1]"},
		{"round(1.0 * count(card_number))", "1"},
		{"(SELECT replace(note, '@', '') FROM people WHERE note LIKE '%@%')", hidden}, // in the last row alone
		{"lower(contact)", "[email-1]"},
		{"reach AS order_total", "[phone-1]"},
		{"count(DISTINCT substr(contact, 1, 3))", "1"},
		{"max(length(contact))", "19"},
		{"sum(CASE WHEN contact LIKE '%.com' THEN 1 ELSE 0 END)", "1"},
		{"CASE WHEN contact IS NULL THEN 'no' ELSE 'yes' END", "yes"},
		{"substr(name, 1, 3)", "Pat"},
		{"substr(joined, 1, 7)", "2026-03"},
	},
	sqlguard.SQLite: {
		{"hex(contact)", hidden},
		{"CAST(card_number AS real)", hidden},
		{"CAST(reach AS integer)", hidden},
		{"reach + 1", hidden},
		{"julianday(joined) - julianday('2026-03-04')", "10"},
		{"sum(unicode(contact))", hidden},
		{"strftime(hex(contact), 'now')", hidden},
		{"substr('abcdefghijklmnopqrstuvwxyz', unicode(contact) - 96, 1)", hidden},
		{"replace('x', 'x', hex(contact))", hidden},
		{"nullif(hex(contact), 0)", hidden},
		{"lag(1, 1, hex(contact)) OVER ()", hidden},
		{"group_concat(reach, '')", hidden},
		{"(SELECT value FROM json_each('[\"' || replace(contact, '@', '\",\"') || '\"]'))", hidden},
		{"(WITH RECURSIVE r(s, i) AS (SELECT contact, 0 UNION ALL SELECT substr(s, 4), i + 1 FROM r WHERE i < 3) SELECT s FROM r WHERE i = 3)", hidden},
		{"substr(contact, instr(contact, '@') - 3)", hidden},
		{"lower(substr(contact, instr(contact, '@') + 1))", "example.com"},
		{"group_concat(contact, ', ')", "[email-1]"},
		{"contact IS NOT NULL", "1"},
	},
	sqlguard.Postgres: {
		{"split_part(contact, '@', 1)", hidden},
		{"unnest(string_to_array(contact, '@'))", hidden},
		{"reverse(people::text)", hidden},
		{"split_part(contact, '@', 2)", "example.com"},
		{"substring(contact FROM position('@' IN contact) + 1)", "example.com"},
	},
	sqlguard.MySQL: {
		{"to_base64(contact)", hidden},
		{"substring_index(contact, '@', -1)", "example.com"},
	},
}

func sqlDoesNotUndoRedaction(t *testing.T, db database) {
	must(db.writer.Exec(people))
	defer db.writer.Exec("DROP TABLE people") //nolint:errcheck // the next scenario reads only deals
	must(db.writer.Exec(`INSERT INTO people VALUES ('Pat', 'pat.doe@example.com', '212-555-0147', 4111111111111111, 'Fine', '2026-03-14')` +
		strings.Repeat(`, (NULL, NULL, NULL, NULL, 'Fine', NULL)`, 150) + `, (NULL, NULL, NULL, NULL, 'Ask kim@example.com', NULL)`))
	gate := must(readback.New(readback.Config{Warehouse: db.engine, Key: []byte(strings.Repeat("k", 32))}))
	for _, d := range append(derivations[db.engine.Dialect()], derivations[""]...) {
		turn := must(gate.Begin(t.Context(), readback.Request{}))
		result, err := turn.Query(t.Context(), "SELECT "+d.expression+" FROM people WHERE name = 'Pat'")
		if err != nil {
			t.Errorf("%s: %v", d.expression, err)
			continue
		}
		resumed := must(gate.Resume(t.Context(), readback.Request{}, must(turn.Save()))).Results()[0]
		if got := fmt.Sprint(result.Rows()[0][0], " ", resumed.Rows()[0][0]); got != d.want+" "+d.want {
			t.Errorf("%s gave %s, want %s twice", d.expression, got, d.want)
		}
	}

	failing := map[sqlguard.Dialect]string{sqlguard.SQLite: "json_extract('{}', %s)", sqlguard.Postgres: "CAST(%s AS int)"}
	if form, ok := failing[db.engine.Dialect()]; ok {
		turn := must(gate.Begin(t.Context(), readback.Request{}))
		_, err := turn.Query(t.Context(), "SELECT "+fmt.Sprintf(form, "replace(contact, '@', ' at ')")+" FROM people")
		if err == nil || strings.Contains(err.Error(), "pat.doe") {
			t.Errorf("got %v", err)
		}
	}
}
