// Package render writes a checked draft for a reader: as Markdown that is safe in
// any renderer, as HTML, or as plain text. None holds anything that the check did not read.
package render

import "github.com/readbackgo/readback-go/internal/prose"

// A Span is a range of bytes.
type Span = prose.Span
