// Package enginetest holds the tests that run a catalog's measures, look-ups and
// examples on every real engine.
package enginetest
