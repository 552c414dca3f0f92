package cli

import (
	"html/template"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback"
)

var pageTemplate = template.Must(template.New("").Parse(`<!doctype html>
<html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{{.Title}}</title>
<style>
:root { color-scheme: light dark }
body { font: 1rem/1.55 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse }
th, td { padding: .3rem .8rem; text-align: left; border-bottom: 1px solid #8885 }
pre { padding: .8rem; background: #8882; white-space: pre-wrap }
code { overflow-wrap: anywhere }
mark { background: none; color: inherit }
mark[data-status=agree], :target { background: #2a63 }
main a { color: inherit; text-decoration: none }
footer { margin-top: 3rem; border-top: 1px solid #8885; font-size: .9rem }
</style>
<main>{{.Body}}</main>
<footer>
<h2>Receipts</h2>
<table>
<tr><th>Figure<th>From<th>Value
{{range $i, $f := .Findings}}{{with .Receipt}}<tr id="receipt-{{$i}}"><td>{{$f.Text}}<td><code>{{.From}}</code><td>{{.Value}} {{.Unit}}
{{end}}{{end}}</table>
{{range .Sources}}<h3>{{.Result}}</h3>
<pre>{{.SQL}}</pre>
<p>Read at {{.AsOf.Format "2006-01-02 15:04 MST"}}. Digest <code>{{.Digest}}</code>.{{range .Scope}} In the scope <code>{{.}}</code>.{{end}}{{range .Warnings}} {{.}}{{end}}
{{end}}</footer>
</html>
`))

// agreeingMark matches in [readback.Report.HTML], where all text is escaped.
var agreeingMark = regexp.MustCompile(`<mark data-status="agree" data-finding="(\d+)"[^<]*</mark>`)

// documentPage is a report as one HTML file, in which each figure links to its receipt.
func documentPage(doc *document, report readback.Report) (string, error) {
	page := struct {
		Title    string
		Body     template.HTML
		Findings []readback.Finding
		Sources  []readback.Source
	}{
		Title:    filepath.Base(doc.name),
		Body:     template.HTML(agreeingMark.ReplaceAllString(report.HTML(), `<a href="#receipt-$1">$0</a>`)), //nolint:gosec // the gate escaped it
		Findings: report.Findings(),
	}
	for _, f := range page.Findings {
		if f.Receipt == nil {
			continue
		}
		for _, s := range f.Receipt.Sources {
			if !slices.ContainsFunc(page.Sources, func(known readback.Source) bool { return known.Result == s.Result }) {
				page.Sources = append(page.Sources, s)
			}
		}
	}
	var out strings.Builder
	err := pageTemplate.Execute(&out, page)
	return out.String(), err
}
