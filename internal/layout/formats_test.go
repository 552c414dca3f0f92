package layout

import "testing"

// A host that reads only CSV should not build a library for Excel or Parquet.
func TestFormatLibrariesStayInTheirPackages(t *testing.T) {
	g := load(t)
	for library, home := range map[string]string{
		"github.com/xuri/excelize/v2":      "readback/csvdata/xlsx",
		"github.com/parquet-go/parquet-go": "readback/csvdata/parquet",
	} {
		if g.reach(home)[library] == "" {
			t.Errorf("%s does not use %s", home, library)
		}
		for pkg := range g {
			if route := g.reach(pkg)[library]; route != "" && pkg != home && !isInternal(pkg) && !under(pkg, "cmd") {
				t.Error(route)
			}
		}
	}
}
