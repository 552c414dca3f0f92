package catalog_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/readbackgo/readback-go/readback/catalog"
)

func shopFile(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("../../testdata/catalogs/shop.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAFaultGivesItsLineAndCause(t *testing.T) {
	file := shopFile(t)
	for _, c := range [][3]string{
		{"version: 1", "version: 2", "not version 2"},
		{"as_of: 2025-02-10", "as_of: soon", "want a date"},
		{"personal: true", "private: true", `unknown key "private"`},
		{"personal: true", "personal: very", "true or false"},
		{"{name: total, unit: usd_cents", "{name: total, unit: dollars", `unknown unit "dollars"`},
		{", currency: viewer.currency", "", "go together"},
		{"column: ^margin$", "column: (margin", "missing closing )"},
		{"viewer: owner, all: true}", "viewer: owner}", "either where or"},
		{"kind: clerk", "kind: clerc", `unknown kind of viewer "clerc"`},
		{"dimensions: [store]", "dimensions: [shop]", `unknown entity "shop"`},
		{"from: orders", "from: order", `unknown dataset "order"`},
		{"name: refund_share", "name: revenue", "given twice"},
		{"name: refund_share", "name: Refund Share", "lower-case letters"},
		{"name: refund_share", "name: month", "can be grouped by"},
		{"only: [kept]", "only: [paid]", `no filter "paid"`},
		{"above: 0.4", "above: 40%", "plain decimal"},
		{"type: integer", "type: int", `unknown type "int"`},
		{"default: 1000", "default: -1", "at least 0"},
		{"placed >= :since", "placed >= :since AND 1 = :one", ":one is not among"},
		{"rounding: 100000", "rounding: 1000000", "not rounded to"},
		{"better: lower", "better: less", "higher or lower"},
		{"size: revenue", "size: sales", `unknown measure "sales"`},
	} {
		at := strings.Index(file, c[0])
		_, err := catalog.Parse([]byte(strings.Replace(file, c[0], c[1], 1)))
		fault, ok := errors.AsType[*catalog.SpecError](err)
		if line := 1 + strings.Count(file[:max(0, at)], "\n"); at < 0 || !ok || fault.Line != line || !strings.Contains(fault.Error(), c[2]) {
			t.Errorf("with %q: %v; want %q on line %d", c[1], err, c[2], line)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	want, err := catalog.Parse([]byte(shopFile(t)))
	if err != nil {
		t.Fatal(err)
	}
	file := shopFile(t)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(file)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, content := range map[string]string{
		"bom": "\ufeff" + file, "crlf": strings.ReplaceAll(file, "\n", "\r\n"), "utf-16": string(wide), "markers": "---\n" + file + "...\n",
	} {
		path := filepath.Join(t.TempDir(), "catalog.yaml")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if spec, err := catalog.Load(path); err != nil || len(spec.Measures) != len(want.Measures) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, content := range []string{"", "# nothing", "[1]", "version: 1\n---\nversion: 1", "version: 1\nsynonyms: &a [*a]"} {
		if _, err := catalog.Parse([]byte(content)); err == nil {
			t.Errorf("%q is accepted", content)
		}
	}
}

func TestAFileOfVersion1OpensWhole(t *testing.T) {
	spec, err := catalog.Load("testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	set := map[string]bool{}
	noteFields(reflect.ValueOf(*spec), "Spec", set)
	addedSince := map[string]bool{"Spec.Tables.PrimaryKey": true, "Spec.Tables.UniqueKeys": true, "Spec.Tables.ForeignKeys": true}
	addedSince["Spec.TimeZone"], addedSince["Spec.FiscalYearStart"], addedSince["Spec.FiscalYearNamedForStart"] = true, true, true
	for field, isSet := range set {
		if !isSet && !addedSince[field] {
			t.Errorf("no key of the file reached %s", field)
		}
	}
	if m := spec.Measures[0]; m.Better != catalog.Higher || m.Bands[1].AtMost != "10" || spec.Measures[2].Params[0].Type != catalog.Integer {
		t.Errorf("got %+v", spec.Measures)
	}
	if file, line := spec.Position("measures[0].unit"); file != "testdata/v1.yaml" || line != 52 {
		t.Errorf("got %s, line %d", file, line)
	}
}

// noteFields records, for each exported field under v, whether it has a value anywhere.
func noteFields(v reflect.Value, path string, set map[string]bool) {
	if v.Kind() == reflect.Slice {
		for _, element := range v.Seq2() {
			noteFields(element, path, set)
		}
	}
	if v.Kind() == reflect.Struct {
		for field, value := range v.Fields() {
			if name := path + "." + field.Name; field.IsExported() {
				set[name] = set[name] || !value.IsZero()
				noteFields(value, name, set)
			}
		}
	}
}

func TestALaterVersionIsRefusedAsSuch(t *testing.T) {
	_, err := catalog.Parse([]byte("cubes: []\nversion: 2\n"))
	if fault, ok := errors.AsType[*catalog.SpecError](err); !ok || fault.Path != "version" || !strings.Contains(err.Error(), "not version 2") {
		t.Errorf("got %v", err)
	}
}
