package readback

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/readback/internal/exposure"
	"github.com/readbackgo/readback-go/readback/internal/sqltext"
	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// hiddenKind marks a value that SQL made from identifiers. The redactor would
// not know hex(email) or "pat at example.com" for one.
const hiddenKind redact.Kind = "hidden"

// sampleRows is how many of a column's values tell whether it holds identifiers.
const sampleRows = 100

// derivedColumns finds the columns of a result that give away pieces of identifiers.
func (t *Turn) derivedColumns(ctx context.Context, query sqlguard.Query, result sqlguard.Result) (hidden []int) {
	if t.gate.noRedaction {
		return nil
	}
	for j, output := range query.Outputs() {
		has := func(kind units.Kind) bool {
			return j < len(result.Columns) && slices.ContainsFunc(result.Rows, func(row []units.Cell) bool { return row[j].Kind() == kind })
		}
		hasText := has(units.Text)
		if !hasText && !has(units.Number) && !has(units.Time) {
			continue
		}
		if slices.ContainsFunc(exposure.Of(output, hasText), func(use exposure.Use) bool { return t.exposes(ctx, use) }) {
			hidden = append(hidden, j)
		}
	}
	return hidden
}

// contactName is of a column whose identifiers the redactor finds with no key.
var contactName = regexp.MustCompile(`(^|_)(e_?mail|iban|ip|mobile)(_addr(ess)?)?$`)

func (t *Turn) exposes(ctx context.Context, use exposure.Use) bool {
	if use.Source.Column == "" { // the whole row
		return true
	}
	if meant := t.meanings(t.catalog(), nil).of(use.Source); meant.unit.Known() {
		return false
	}
	name := units.Normalize(use.Source.Column)
	suspect := identifierName.MatchString(name) || contactName.MatchString(name)
	// Text is redacted under any name, but not once SQL has made a number of it.
	fromText := use.AsText || use.AsNumber && t.isText(use.Source)
	if !fromText && !suspect && !numberedName.MatchString(name) {
		return false
	}
	if t.policy.Mode == Observe { // it makes no extra query
		return suspect
	}
	t.mu.Lock()
	held, known := t.identifiers[sampled{t.current.Name(), use.Source}]
	t.mu.Unlock()
	if known {
		return held
	}
	held, err := t.holdsIdentifiers(ctx, use.Source)
	if err != nil {
		return suspect || errors.Is(err, ErrUnavailable)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.identifiers == nil {
		t.identifiers = map[sampled]bool{}
	}
	t.identifiers[sampled{t.current.Name(), use.Source}] = held
	return held
}

func (t *Turn) isText(source sqlguard.Source) bool {
	info, _ := t.catalog().Column(tableOf(source), source.Column) // a slow rule is reported with the column's unit
	return textType.MatchString(info.Type)
}

// sampled is a column of one warehouse.
type sampled struct {
	warehouse string
	source    sqlguard.Source
}

// holdsIdentifiers reads some of a column's values, within the viewer's scope.
func (t *Turn) holdsIdentifiers(ctx context.Context, s sqlguard.Source) (bool, error) {
	dialect := t.current.Dialect()
	column, table := sqltext.Name(dialect, s.Column), sqltext.Name(dialect, s.Table)
	if s.Schema != "" {
		table = sqltext.Name(dialect, s.Schema) + "." + table
	}
	key, _ := keyOf(s.Column)
	marks := t.gate.redactor.Session() // the turn's marks are for what its model sees
	isIdentifier := func(row []units.Cell) bool {
		_, found := redactCell(marks, s.Column, key, row[0])
		return found
	}
	isWordy := func(row []units.Cell) bool {
		return row[0].Kind() == units.Text && (strings.TrimSpace(row[0].String()) == "" || strings.ContainsFunc(row[0].String(), unicode.IsLetter))
	}
	// In text, addresses may be too few for the first rows to show one.
	for _, condition := range []string{"IS NOT NULL", "LIKE '%@%'"} {
		sample, err := t.access(t.current).Query(ctx, fmt.Sprintf("SELECT %[1]s FROM %s WHERE %[1]s %[3]s LIMIT %d", column, table, condition, sampleRows))
		if held := slices.ContainsFunc(sample.Rows, isIdentifier); held || err != nil {
			return held, err
		}
		if len(sample.Rows) < sampleRows && !sample.Cut || !slices.ContainsFunc(sample.Rows, isWordy) {
			break
		}
	}
	return false, nil
}

// quotation runs from a message's first opening quote to its last closing one.
var quotation = regexp.MustCompile(`(?s)(^|[^\pL])["'](.*)["']([^\pL]|$)`)

// withoutData cuts from an engine's error whatever it quotes that is not in the
// statement. CAST(hex(email) AS int) fails with the very value in its message.
func (t *Turn) withoutData(err error, sql string) error {
	m := quotation.FindStringSubmatchIndex(err.Error())
	if m == nil || t.gate.noRedaction || errors.Is(err, ErrUnavailable) {
		return err
	}
	message := err.Error()
	// An engine may qualify a name, or quote the whole statement with escapes.
	words := strings.FieldsFunc(strings.ToLower(message[m[4]:m[5]]), func(r rune) bool { return strings.ContainsRune(". \t\n\"\\", r) })
	sql = strings.ToLower(sql)
	if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(sql, word) }) {
		return err
	}
	return &redactedError{message[:m[4]] + "…" + message[m[5]:], err}
}
