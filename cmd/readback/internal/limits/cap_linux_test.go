//go:build !race && !asan && !msan

package limits

import (
	"fmt"
	"os"
	"syscall"
)

const whyNoCap = ""

// capMemory lets the address space grow by so much, for Go's heap and SQLite's in C
// together. RLIMIT_DATA would miss memory that Go first reserves and then maps.
func capMemory(bytes uint64) error {
	var pages uint64
	if _, err := fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &pages); err != nil {
		return err
	}
	limit := pages*uint64(os.Getpagesize()) + bytes
	return syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})
}
