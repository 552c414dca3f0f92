package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const sampleReport, sampleReportData = "../../../../examples/report/report.md", "../../../../examples/report/deals.csv"

func contentOf(t *testing.T, name string) string {
	t.Helper()
	text, err := readTextFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// editedCopy copies a file to a new folder, with some texts replaced.
func editedCopy(t *testing.T, name string, oldNew ...string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), filepath.Base(name))
	if err := os.WriteFile(copied, []byte(strings.NewReplacer(oldNew...).Replace(contentOf(t, name))), 0o600); err != nil {
		t.Fatal(err)
	}
	return copied
}

func TestTheSampleReportHolds(t *testing.T) {
	markdown, page := filepath.Join(t.TempDir(), "out.md"), filepath.Join(t.TempDir(), "out.html")
	invoke(t, "", "document", "--data", sampleReportData, "--markdown", markdown, "--html", page, sampleReport).expect(t, exitPassed, "passed")
	clean := contentOf(t, markdown)
	if !strings.HasPrefix(clean, "# Sales by region\n\nTotal revenue was $2.0M. West brought in $1.2M, which is 60% of it.") ||
		!strings.Contains(clean, "```mermaid\n") || strings.Contains(clean, "SELECT") {
		t.Errorf("the clean Markdown is:\n%s", clean)
	}
	for _, want := range []string{`<a href="#receipt-0"><mark`, `<tr id="receipt-0"><td>$2.0M`, "WHERE stage = &#39;lost&#39;", "rows-v"} {
		if !strings.Contains(contentOf(t, page), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestADocumentsFailuresHaveTheirPlaces(t *testing.T) {
	for _, saved := range [][]string{nil, {"\n", "\r\n", "# Sales", "\ufeff# Sales"}} {
		report := editedCopy(t, sampleReport, append(saved, "brought in $1.2M", "— brought in $1.4M", "We lost $360,000", "We lost $36,000", ": 450000", ": 350000")...)
		out := filepath.Join(t.TempDir(), "out.md")
		invoke(t, "", "document", "--data", sampleReportData, "--markdown", out, report).
			expect(t, exitRejected, report+`:8:44: `, report+":19:12: ", report+`:29:9: disagree: "$36,000"`)
		if _, err := os.Stat(out); err == nil {
			t.Error("a report that failed was written")
		}
	}
}

func TestAPinNoticesOtherRows(t *testing.T) {
	report := editedCopy(t, sampleReport, "$360,000", "about $0.36M")
	data := editedCopy(t, sampleReportData, "120000", "120001")
	invoke(t, "", "document", "--data", data, report).expect(t, exitRejected, report+":25:1: stale")
	before := contentOf(t, report)
	invoke(t, "", "document", "--data", data, "--pin", report).expect(t, exitPassed)
	invoke(t, "", "document", "--data", data, report).expect(t, exitPassed)
	digest := regexp.MustCompile(`digest=\S+`)
	if after := contentOf(t, report); digest.ReplaceAllString(after, "") != digest.ReplaceAllString(before, "") {
		t.Errorf("pinning changed more than the digests:\n%s", after)
	}
}

func TestDocumentsThatCannotBeChecked(t *testing.T) {
	run := func(args ...string) invocation {
		return invoke(t, "", append([]string{"document", "--data", sampleReportData}, args...)...)
	}
	run(editedCopy(t, sampleReport, "sql readback", "sql")).expect(t, exitUsage, "no fenced block")
	run(editedCopy(t, sampleReport, "digest=", "digets=")).expect(t, exitUsage, ":3:1: only digest=")
	run(editedCopy(t, sampleReport, "SELECT sum(amount_usd) AS lost", "DELETE")).expect(t, exitUsage, ":25:1: ")
	report := editedCopy(t, sampleReport)
	run("--markdown", report, report).expect(t, exitUsage, "would overwrite")
}
