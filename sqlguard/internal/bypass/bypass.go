// Package bypass opens a Query to the engines and their tests. Its variables
// are set by package sqlguard, whose types cannot be named here.
package bypass

// NewQuery makes a Query that no guard checked. Use it through package guardtest.
var NewQuery any

// BuiltinCalls lists a Query's calls of the engine's own functions. Use it through package backend.
var BuiltinCalls any
