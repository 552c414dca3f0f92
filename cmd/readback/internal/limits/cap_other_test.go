//go:build !linux || race || asan || msan

package limits

import "errors"

const whyNoCap = "a memory cap needs Linux, and no race detector or sanitizer, whose shadow memory would count"

func capMemory(uint64) error { return errors.ErrUnsupported }
