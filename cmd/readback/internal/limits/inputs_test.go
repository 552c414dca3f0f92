package limits

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/cmd/readback/internal/cli"
)

var repeat = strings.Repeat

// numbered joins n copies of a format, with # as the number of each and ^ as that of the next.
func numbered(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i), "^", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(parts, separator)
}

// A flood repeats its text for ever.
type flood struct {
	text string
	at   int
}

func (f *flood) Read(p []byte) (int, error) {
	n := copy(p, f.text[f.at:])
	f.at = (f.at + n) % len(f.text)
	return n, nil
}

func endless(start, text string) io.Reader {
	return io.MultiReader(strings.NewReader(start), &flood{text: repeat(text, 64*kib/len(text))})
}

func save(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// hugeFile is larger than the cap, and takes no room on the disk.
func hugeFile(t *testing.T) string {
	path := save(t, "huge", "")
	if err := os.Truncate(path, 2*memoryCap); err != nil {
		t.Fatal(err)
	}
	return path
}

func command(t *testing.T, in io.Reader, args ...string) string {
	var out strings.Builder
	status := cli.Run(t.Context(), args, cli.Streams{In: in, Out: &out, Err: &out})
	return fmt.Sprintf("%sstatus %d", &out, status)
}
