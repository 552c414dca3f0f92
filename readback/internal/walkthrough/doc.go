// Package walkthrough holds docs/walkthrough.md to its word: its test builds the
// page's programs, and compares what they serve with what the page shows.
package walkthrough
