package limits

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/readback/mcpserver"
	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/units"
)

const backtracking = `^(a+)+$`

var files = []excess{
	{"Catalog or questions file", "a huge catalog", func(t *testing.T) any { return errorOf(catalog.Load(hugeFile(t))) }, "32 MiB"},
	{"Catalog or questions file", "huge questions", func(t *testing.T) any { return command(t, nil, "eval", "agent", "--questions", hugeFile(t)) }, "32 MiB"},
	{"Catalog or questions file", "aliases", func(*testing.T) any {
		column := "&c {name: c, synonyms: [s" + repeat(",s", 999) + "]}"
		table := "&t {name: t, columns: [" + column + repeat(",*c", 999) + "]}"
		return errorOf(catalog.Parse([]byte("version: 1\ntables: [" + table + repeat(",*t", 999) + "]")))
	}, "aliases make the file too large"},
	{"Catalog or questions file", "nesting", func(*testing.T) any { return errorOf(catalog.Parse([]byte(repeat("[", 8*mib)))) }, "max depth"},
	{"A unit rule's pattern", "backtracking", func(*testing.T) any {
		rules := must(units.ParseRules([]byte("version: 1\nrules: [{column: '" + backtracking + "', unit: usd}]")))
		return errorOf(rules.Match("", repeat("a", 100)+"b"))
	}, units.ErrSlowPattern.Error()},
	{"CSV row", "empty cells", loading("a,b\n1,2\n", ",", 32*mib), "line 3: the row is longer than 2 MiB"},
	{"CSV row", "an open quote", loading("a,b\n1,2\n3,\"", "4,5\n", 8*mib), "line 3: the row is longer than 2 MiB"},
	{"CSV row", "columns", loading("a", ",a", 100*kib), "2,000 columns"},
	{"CSV row", "remarks without end", loading("a,b\n"+repeat("1,2\n", 300), "a b\n", 8*mib), "line 302: the row has 1 cell"},
	{"JSON or Excel data", "a long record", func(t *testing.T) any {
		return errorOf(csvdata.Open(t.Context(), save(t, "t.jsonl", `{"a":"`+repeat("5", 32*mib)), csvdata.Options{}))
	}, "line 1: the record is longer than 16 MiB"},
	{"JSON or Excel data", "a zip bomb", func(t *testing.T) any {
		var book strings.Builder
		archive := zip.NewWriter(&book)
		must(io.CopyN(must(archive.Create("xl/worksheets/sheet1.xml")), endless("", "<c/>"), 65*mib))
		archive.Close()
		return command(t, nil, "catalog", "init", "--data", save(t, "t.xlsx", book.String()))
	}, "too large to read in memory"},
	{"Input of the command", "standard input", func(t *testing.T) any { return command(t, endless("", "5 "), "check") }, "16 MiB\nstatus 2"},
	{"Input of the command", "evidence", func(t *testing.T) any { return command(t, nil, "check", "--evidence", hugeFile(t), "5") }, "16 MiB\nstatus 2"},
	{"Input of the command", "planted values", func(t *testing.T) any { return command(t, nil, "scan", "--values", hugeFile(t), "-") }, "16 MiB\nstatus 2"},
	{"Input of the command", "a long line", func(t *testing.T) any {
		long := io.LimitReader(endless(`{"id":1,"text":"`, "5 "), 2*memoryCap)
		return command(t, io.MultiReader(long, strings.NewReader("\n"+`{"id":2,"text":""}`)), "numbers", "--jsonl")
	}, `{"id":1,"error":"the line is longer than 16 MiB"}` + "\n" + `{"id":2,"numbers":[]}`},
	{"Input of the command", "a line full of cells", func(t *testing.T) any {
		line := `{"answer":"5","evidence":[{"columns":["n"],"rows":[[1` + repeat(",1", 7*mib) + "]]}]}"
		return command(t, strings.NewReader(line), "check", "--jsonl")
	}, "2 million values"},
}

var redaction = []excess{
	{"Line to redact or scan", "a writer", func(*testing.T) any {
		return errorOf(io.Copy(session(redact.Config{}).Writer(io.Discard), endless("", "5 ")))
	}, "64 MiB"},
	{"Line to redact or scan", "scan", func(t *testing.T) any { return command(t, endless("", "5 "), "scan", "-") }, "64 MiB"},
	{"Line to redact or scan", "with spans", func(t *testing.T) any { return command(t, endless("", "5\n"), "redact", "--json") }, "64 MiB"},
	{"Line to redact or scan", "one JSON value", func(t *testing.T) any { return command(t, endless("[", "5,\n"), "redact", "--keep-json") }, "64 MiB"},
	{"JSON to redact", "nesting", func(*testing.T) any {
		return errorOf(session(redact.Config{}).JSON([]byte(repeat("[", 32*mib) + repeat("]", 32*mib))))
	}, redact.ErrJSON.Error()},
	{"A redaction pattern", "backtracking", func(*testing.T) any {
		return fmt.Sprintf("%q", session(redact.Config{Patterns: []redact.Pattern{{Kind: "badge", Regexp: backtracking}}}).String(repeat("a", 100)+"b"))
	}, `"[badge-1]"`},
}

const mcpCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"readback","arguments":{"draft":"5`

var servers = []excess{
	{"MCP message", "over HTTP", func(t *testing.T) any { return post(handler(t), endless(mcpCall, " 5")) }, "413"},
	{"MCP message", "on standard input", func(t *testing.T) any { return command(t, endless(mcpCall, " 5"), "serve") }, "status 2"},
	{"MCP handles in a check", "many", func(t *testing.T) any {
		return post(handler(t), strings.NewReader(mcpCall+`","handles":[""`+repeat(`,""`, mib/2)+"]}}}"))
	}, "at most 32 handles"},
	{"MCP or A2A requests of a client", "a burst", func(t *testing.T) any {
		for h := handler(t); ; {
			if reply := post(h, strings.NewReader("")); !strings.HasPrefix(reply, "400") {
				return reply
			}
		}
	}, "429"},
}

func loading(start, text string, times int) func(*testing.T) any {
	return func(t *testing.T) any {
		return errorOf(csvdata.Open(t.Context(), save(t, "t.csv", start+repeat(text, times)), csvdata.Options{}))
	}
}

func session(config redact.Config) *redact.Session { return must(redact.New(config)).Session() }

func handler(t *testing.T) http.Handler {
	return must(must(mcpserver.New(mcpserver.Config{Gate: gate(t)})).Handler(mcpserver.HTTPConfig{}))
}

// post calls the handler directly, as from loopback.
func post(h http.Handler, body io.Reader) string {
	request, reply := httptest.NewRequest(http.MethodPost, "http://127.0.0.1/mcp", body), httptest.NewRecorder()
	request.RemoteAddr = "127.0.0.1:1"
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	h.ServeHTTP(reply, request)
	return fmt.Sprint(reply.Code, " ", reply.Body)
}
