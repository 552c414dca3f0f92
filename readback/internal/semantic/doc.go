// Package semantic joins a host's [catalog.Spec] to the tables that an engine
// reports, and answers from both: what a column means, which member a name
// stands for, and which statement computes a measure.
//
// A [Catalog] is immutable and safe for concurrent use. It reads rows only
// through an [Access], which stands for one viewer, so examples, look-ups and
// measures obey that viewer's scope. It never guesses: a name that fits several
// things gives an [AmbiguousError], and a definition with no source is missing.
package semantic
