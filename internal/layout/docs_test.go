package layout

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`) // with no scheme
	checked := 0
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		pages, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil {
			t.Fatal(err)
		}
		for _, page := range pages {
			for _, l := range link.FindAllStringSubmatch(readPage(t, page), -1) {
				target, anchor := filepath.Join(filepath.Dir(page), cmp.Or(l[1], filepath.Base(page))), l[2]
				if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(readPage(t, target)), anchor) {
					t.Errorf("%s: %s leads nowhere", filepath.Base(page), l[0][1:])
				}
				checked++
			}
		}
	}
	if checked == 0 {
		t.Error("the manual has no link")
	}
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

// The threat model cites a test as `folder.TestName`.
func TestTheThreatModelCitesTestsThatExist(t *testing.T) {
	page := readPage(t, filepath.Join(root, "docs/threat-model.md"))
	citations := regexp.MustCompile("`([\\w/]+)\\.((?:Test|Fuzz)\\w+)").FindAllStringSubmatch(page, -1)
	if len(citations) == 0 {
		t.Fatal("it cites no test")
	}
	for _, c := range citations {
		if !strings.Contains(testSource(t, c[1]), "\nfunc "+c[2]+"(") {
			t.Errorf("%s has no %s", c[1], c[2])
		}
	}
}

func testSource(t *testing.T, folder string) string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(root, folder, "*_test.go"))
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		all.Write(source)
	}
	return all.String()
}
