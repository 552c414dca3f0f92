package cli

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// inLogFolder moves to a new folder that holds the files.
func inLogFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRedactCommand(t *testing.T) {
	for _, c := range []struct{ args, in, want string }{
		{"", "a@example.com\r\n\xff 1,200", "[email-1]\r\n\xff 1,200"},
		{"", "\xff\xfe a@example.com", "\xff\xfe [email-1]"},
		{`--kinds ip --pattern badge=E\d+ --allow 10.0.0.1`, "a@example.com E12 10.0.0.1 10.0.0.2", "a@example.com [badge-1] 10.0.0.1 [ip-1]"},
		{"--json", "é a@example.com", `{"text":"é [email-1]","spans":[{"kind":"email","start":3,"end":16}]}` + "\n"},
		{"--jsonl", `{"id":1,"text":""}` + "\n" + `{"id":2}`, `{"id":1,"text":"","spans":[]}` + "\n" + `{"id":2,"error":"the line has no \"text\""}` + "\n"},
		{"--keep-json", "\ufeff{\"card\": 4242424242424242}\n[1.50]", "{\"card\": \"[card-1]\"}\n[1.50]\n"},
	} {
		if got := invoke(t, c.in, strings.Fields("redact "+c.args)...); got.status != exitPassed || got.out != c.want {
			t.Errorf("%s on %q: got %+v, want %q", c.args, c.in, got, c.want)
		}
	}
	invoke(t, "{", "redact", "--keep-json").expect(t, exitUsage, "value 1 is not valid JSON")
	invoke(t, "", "redact", "--kinds", "names").expect(t, exitUsage, "card email")
	invoke(t, "", "redact", "--pattern", "x").expect(t, exitUsage, "kind=regexp")
	invoke(t, "", "redact", "a@example.com").expect(t, exitUsage, "[email-1]")
}

func TestLogEncodings(t *testing.T) {
	const log = "café opened\r\nby pat@example.com\r\n"
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	if _, err := zip.Write([]byte(log)); err != nil || zip.Close() != nil {
		t.Fatal(err)
	}
	inputs := []string{packed.String()}
	for _, e := range []encoding.Encoding{
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		encoded, err := e.NewEncoder().String(log)
		if err != nil {
			t.Fatal(err)
		}
		inputs = append(inputs, encoded)
	}
	for _, in := range inputs {
		invoke(t, in, "redact").expect(t, exitPassed, "café opened\r\nby [email-1]\r\n")
		invoke(t, in, "scan", "-").expect(t, exitRejected, "-:2: email\n")
	}
}

func TestScanCommand(t *testing.T) {
	inLogFolder(t, map[string]string{
		"logs/a.log":                 "fine\rPhone:\r\n555 0123\n" + `{"q":"{\"name\":\"Jos\\u00e9 Doe\"}"}` + "\n/?q=Jos%C3%A9+Doe\nJos\xe9 Doe",
		"logs/old/pat@example.com/x": "4242424242424242 192.0.2.1 192.0.2.2\n" + "a\x00@\x00b\x00.\x00i\x00o\x00",
		"logs/planted.txt":           "\ufeffJosé Doe\r\n\r\n",
		"clean/b.log":                "1,200 rows at 1712345678907 for [email-1]",
		"packed/c.zip":               "PK\x03\x04",
		"empty/.git/config":          "pat@example.com",
	})
	got := invoke(t, "", "scan", "--values", "logs/planted.txt", "logs")
	want := "logs/a.log:3: phone\nlogs/a.log:4: planted\nlogs/a.log:5: planted\nlogs/a.log:6: planted\n" +
		"logs/old/[email-1]/x:1: card\nlogs/old/[email-1]/x:1: ip\nlogs/old/[email-1]/x:2: email\n"
	if got.status != exitRejected || filepath.ToSlash(got.out) != want {
		t.Errorf("got %+v", got)
	}
	invoke(t, "", "scan", "--json", "logs").expect(t, exitRejected, `a.log","line":3,"kind":"phone"}`)
	invoke(t, "", "scan", "clean").expect(t, exitPassed, "files read: 1, found: 0")
	invoke(t, "", "scan", "clean", "missing").expect(t, exitUsage, "incomplete")
	invoke(t, "", "scan", "packed").expect(t, exitUsage, "unpack it first")
	invoke(t, "", "scan", "empty").expect(t, exitUsage, "no file to scan")
	invoke(t, "", "scan").expect(t, exitUsage, "name a file")
}
