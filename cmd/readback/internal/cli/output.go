package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/readbackgo/readback-go/internal/terminal"
)

// printable makes text from data, a file or an answer safe for a terminal.
func printable(s string) string { return terminal.Printable(s) }

func writeJSON(w io.Writer, v any) error     { return encode(w, v, "  ") }
func writeJSONLine(w io.Writer, v any) error { return encode(w, v, "") }

// encode also escapes the terminal controls that JSON lets stand in a string.
func encode(w io.Writer, v any, indent string) error {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetIndent("", indent)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return err
	}
	_, err := fmt.Fprint(w, printable(b.String()))
	return err
}
