// Package limits holds docs/limits.md to its word: an input over each limit is
// run in a child process whose memory the kernel caps, and must be refused.
package limits
