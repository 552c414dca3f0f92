package limits

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	kib = 1 << 10
	mib = 1 << 20

	memoryCap = 512 * mib
	// hangDeadline is no measure of speed: the slowest child takes some seconds on an idle machine.
	hangDeadline  = 5 * time.Minute
	childVariable = "READBACK_CAPPED_CHILD"
)

// An excess is an input over a limit.
type excess struct {
	// limit is the first cell of its row in docs/limits.md.
	limit, input string
	// try returns what its caller is told, which must hold want.
	try  func(*testing.T) any
	want string
}

var excesses = slices.Concat(statements, results, answers, turns, files, redaction, servers)

func TestEachLimitRefusesUnderAMemoryCap(t *testing.T) {
	for _, e := range excesses {
		t.Run(e.limit+", "+e.input, func(t *testing.T) {
			output, err := capped(t, func() string { return fmt.Sprint(e.try(t)) })
			if _, told, _ := strings.Cut(output, "told: "); err != nil || !strings.Contains(told, e.want) {
				t.Errorf("want %q; the child ended with %v:\n%.1500s", e.want, err, output)
			}
		})
	}
}

func TestTheCapHolds(t *testing.T) {
	for name, allocate := range map[string]func() string{
		"on Go": func() string {
			runtime.KeepAlive(make([]byte, 2*memoryCap))
			return "it fits"
		},
		"on C": func() string {
			var length int
			db := must(sql.Open("sqlite3", ":memory:"))
			return fmt.Sprint(db.QueryRow("SELECT length(randomblob(?))", memoryCap+mib).Scan(&length))
		},
	} {
		t.Run(name, func(t *testing.T) {
			if output, _ := capped(t, allocate); !regexp.MustCompile("out of memory|cannot allocate memory").MatchString(output) {
				t.Errorf("the child had more than the cap:\n%.1500s", output)
			}
		})
	}
}

func TestThePageAndTheCasesListTheSameLimits(t *testing.T) {
	var stated, tried []string
	for _, row := range regexp.MustCompile(`(?m)^\| (.+?) \|`).FindAllSubmatch(must(os.ReadFile("../../../../docs/limits.md")), -1)[1:] {
		stated = append(stated, string(row[1]))
	}
	for _, e := range excesses {
		tried = append(tried, e.limit)
	}
	if tried = slices.Compact(tried); !slices.Equal(stated, tried) {
		t.Errorf("the page has\n%q\nand the cases\n%q", stated, tried)
	}
}

// capped runs the current test again in a child, where it calls work under the
// cap and ends the test. In the parent it returns the child's output.
func capped(t *testing.T, work func() string) (string, error) {
	if whyNoCap != "" {
		t.Skip(whyNoCap)
	}
	if os.Getenv(childVariable) != "" {
		if err := capMemory(memoryCap); err != nil {
			t.Fatal(err)
		}
		fmt.Printf("told: %.2000s\n", work())
		t.SkipNow()
	}
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), hangDeadline)
	defer cancel()
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	child := exec.CommandContext(ctx, must(os.Executable()), "-test.run", pattern)
	// Each thread's stack and malloc arena would count against the cap. The collector is told of it, as in a container.
	child.Env = append(os.Environ(), childVariable+"=1", "GOMAXPROCS=2", "MALLOC_ARENA_MAX=1",
		fmt.Sprint("GOMEMLIMIT=", memoryCap/2), "TMPDIR="+t.TempDir())
	output, err := child.CombinedOutput()
	return string(output), err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }
