package cli

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// An invocation is what a user sees of one run.
type invocation struct {
	status   int
	out, err string
}

func invoke(t *testing.T, stdin string, args ...string) invocation {
	t.Helper()
	var out, err strings.Builder
	status := Run(t.Context(), args, Streams{In: strings.NewReader(stdin), Out: &out, Err: &err})
	return invocation{status, out.String(), err.String()}
}

// expect checks the status, and that each text is on one of the streams.
func (i invocation) expect(t *testing.T, status int, texts ...string) {
	t.Helper()
	if i.status != status {
		t.Errorf("status %d, want %d\n%s%s", i.status, status, i.out, i.err)
	}
	for _, text := range texts {
		if !strings.Contains(i.out+i.err, text) {
			t.Errorf("%q is not in:\n%s%s", text, i.out, i.err)
		}
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	overview := invoke(t, "", "--help")
	for name := range commands {
		overview.expect(t, exitPassed, name)
		for _, line := range []string{name + " --help", "help " + name} {
			got := invoke(t, "", strings.Fields(line)...)
			if _, example, _ := strings.Cut(got.out, "Example:"); got.status != exitPassed || !strings.Contains(example, "readback "+name) {
				t.Errorf("readback %s: status %d, example %q", line, got.status, example)
			}
		}
	}
}

func TestWrongUsage(t *testing.T) {
	invoke(t, "").expect(t, exitUsage, "Usage:")
	invoke(t, "", "chekc").expect(t, exitUsage, `unknown command "chekc"`)
	invoke(t, "", "version", "--nope").expect(t, exitUsage, "unknown flag --nope", "--help")
	invoke(t, "", "version", "x").expect(t, exitUsage, "takes no arguments")
	invoke(t, "", "help", "chekc").expect(t, exitUsage, `unknown command "chekc"`)
	invoke(t, "", "log", "lsit").expect(t, exitUsage, `unknown command "log lsit"`, "log list")
	invoke(t, "", "log", "--help").expect(t, exitPassed, "log list")
	if got := invoke(t, "", "log"); got.status != exitUsage || strings.Contains(got.err, "unknown") || strings.Contains(got.err, "scan") {
		t.Errorf("a group's name alone gave status %d and:\n%s", got.status, got.err)
	}
	invoke(t, "", "--version").expect(t, exitPassed, "readback ")
}

func TestOneTextIsReadAlike(t *testing.T) {
	file := filepath.Join(t.TempDir(), "text")
	if err := os.WriteFile(file, []byte("\xff\xfe7\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"check": "[7 ✗]", "guard": "refused", "numbers": `"7"`} {
		if got := invoke(t, "", name, "--file", file); !strings.Contains(got.out, want) || got != invoke(t, "7", name) || got != invoke(t, "", name, "7") {
			t.Errorf("%s read a file, standard input and an argument differently: %v", name, got)
		}
		invoke(t, "", name, file).expect(t, exitUsage, "use --file")
		invoke(t, "", name, "a", "b").expect(t, exitUsage, "single quotes")
		invoke(t, "", name, "a", "--jsonl").expect(t, exitUsage, "takes no other")
	}
}

func TestFlagsGoAnywhere(t *testing.T) {
	for _, c := range []struct {
		args, operands, sql []string
		json                bool
	}{
		{[]string{"a", "--sql", "x", "b", "-json", "--sql=y"}, []string{"a", "b"}, []string{"x", "y"}, true},
		{[]string{"--json", "- West: 5", "-5%", "-"}, []string{"- West: 5", "-5%", "-"}, nil, true},
		{[]string{"--sql", "--", "--", "--json"}, []string{"--json"}, []string{"--"}, false},
	} {
		flags := flag.NewFlagSet("", flag.ContinueOnError)
		var sql repeated
		flags.Var(&sql, "sql", "")
		asJSON := flags.Bool("json", false, "")
		operands, err := parse(flags, c.args)
		if err != nil || !slices.Equal(operands, c.operands) || !slices.Equal(sql, c.sql) || *asJSON != c.json {
			t.Errorf("%q: operands %q, sql %q, json %v, error %v", c.args, operands, sql, *asJSON, err)
		}
	}
}
