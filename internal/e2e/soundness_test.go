package e2e

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/readbacktest"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

const repeatedTotal = "SELECT sum(total) AS revenue, sum(quantity) AS units FROM invoices i JOIN lines l ON l.invoice = i.id"

func invoiceGate(t *testing.T, spec *catalog.Spec) (*readback.Gate, *readbacktest.Warehouse) {
	path := filepath.Join(t.TempDir(), "invoices.db")
	must(connect(t, "sqlite3", path).Exec(`
		CREATE TABLE invoices (id INTEGER PRIMARY KEY, region TEXT, contact TEXT, total INTEGER);
		CREATE TABLE lines (id INTEGER PRIMARY KEY, invoice INTEGER REFERENCES invoices, quantity INTEGER);
		INSERT INTO invoices VALUES (1, 'West', 'ana@example.com', 100), (2, 'West', NULL, 200), (3, 'East', NULL, 451);
		INSERT INTO lines VALUES (1, 1, 5), (2, 1, 6), (3, 2, 7), (4, 3, 9)`))
	engine := must(sqlite.Open(path))
	t.Cleanup(func() { engine.Close() })
	counted := readbacktest.Wrap(engine)
	return must(readback.New(readback.Config{Warehouse: counted, Catalog: spec, Key: bytes.Repeat([]byte("k"), 32)})), counted
}

func TestAFaultRejectsItsColumnInEveryLaterTurn(t *testing.T) {
	gate, engine := invoiceGate(t, nil)
	turn := must(gate.Begin(t.Context(), readback.Request{}))
	told := must(turn.Query(t.Context(), repeatedTotal)).String()
	if want := `Do not use \"revenue\": sum(total) takes each row of invoices once for every row of lines`; !strings.Contains(told, want) {
		t.Errorf("the model was told %s", told)
	}
	reads := engine.Reads()
	resumed := must(gate.Resume(t.Context(), readback.Request{}, must(turn.Save())))
	followUp := must(gate.Begin(t.Context(), readback.Request{Question: "Again?", Earlier: turn}))
	if engine.Reads() != reads {
		t.Error("an audit was not kept")
	}
	observed := must(gate.Begin(t.Context(), readback.Request{Policy: &readback.Policy{Mode: readback.Observe}}))
	must(observed.Query(t.Context(), repeatedTotal+" WHERE quantity > 1"))
	if engine.Reads() != reads+1 {
		t.Error("observing made a query")
	}
	unaudited := must(gate.Resume(t.Context(), readback.Request{}, must(observed.Save())))
	for _, turn := range []*readback.Turn{turn, resumed, followUp, unaudited} {
		wantStatus(t, turn, "Revenue was 851.", readback.Unsound)
		wantStatus(t, turn, "We sold 27 units.", readback.Agree)
	}
}

func TestASoundJoinOnKeysTakesNoQuery(t *testing.T) {
	gate, engine := invoiceGate(t, nil)
	turn := must(gate.Begin(t.Context(), readback.Request{}))
	must(turn.Query(t.Context(), "SELECT sum(quantity) AS units FROM invoices i JOIN lines l ON l.invoice = i.id WHERE region = 'West'"))
	if engine.Reads() != 1 {
		t.Errorf("it took %d queries", engine.Reads())
	}
	checks := wantStatus(t, turn, "West sold 18 units.", readback.Agree).Receipt.Sources[0].Checks
	if !strings.Contains(strings.Join(checks, " "), "Ruled out by keys: rows repeated by a join.") {
		t.Errorf("the receipt has %q", checks)
	}
}

func TestSoundnessOfOtherEvidence(t *testing.T) {
	gate, engine := invoiceGate(t, &catalog.Spec{Measures: []catalog.Measure{{Name: "revenue", Unit: "usd", SQL: repeatedTotal}}})
	governed := must(gate.Begin(t.Context(), readback.Request{}))
	must(governed.Measure(t.Context(), "revenue", nil))
	wantStatus(t, governed, "Revenue was $851.", readback.Agree)

	hosted, reads := must(gate.Begin(t.Context(), readback.Request{})), engine.Reads()
	must(hosted.Record(readback.Evidence{SQL: repeatedTotal, Columns: []string{"revenue", "units"}, Rows: [][]any{{851, 27}}}))
	if wantStatus(t, hosted, "Revenue was 851.", readback.Unsound); engine.Reads() != reads {
		t.Error("the host's statement led to a query")
	}
}

func TestWordingThatAFaultAllows(t *testing.T) {
	gate, _ := invoiceGate(t, nil)
	turn := must(gate.Begin(t.Context(), readback.Request{}))
	must(turn.Query(t.Context(), "SELECT sum(total) / count(*) AS average_total FROM invoices"))
	wantStatus(t, turn, "The average total is 250.", readback.Agree)
	if must(turn.Check(t.Context(), readback.Draft{Text: "The average total is 250.0."})).Passed() {
		t.Error("250.33 passed as 250.0")
	}
	turn = must(gate.Begin(t.Context(), readback.Request{}))
	must(turn.Query(t.Context(), "SELECT avg(m) AS average_total FROM (SELECT avg(total) AS m FROM invoices GROUP BY region)"))
	wantStatus(t, turn, "The average total is 300.5.", readback.Unsound)
	wantStatus(t, turn, "The average of the regions' averages is 300.5.", readback.Agree)
	turn = must(gate.Begin(t.Context(), readback.Request{}))
	must(turn.Query(t.Context(), "SELECT count(contact) AS invoices FROM invoices"))
	wantStatus(t, turn, "In total there is 1 invoice.", readback.Unsound)
	wantStatus(t, turn, "1 invoice has a contact.", readback.Agree)
}

func TestAFaultQuotesNoIdentifier(t *testing.T) {
	gate, _ := invoiceGate(t, nil)
	turn := must(gate.Begin(t.Context(), readback.Request{}))
	told := must(turn.Query(t.Context(), "SELECT count(*) AS invoices FROM invoices WHERE contact = 'ana'")).String()
	told += wantStatus(t, turn, "There are 0 invoices.", readback.Unsound).Reason
	if strings.Count(told, "[email-1]") != 2 || strings.Contains(told, "example.com") {
		t.Errorf("got %s", told)
	}
}
