// Package claims finds the numbers that a reader of a text would see, and says
// whether each is a true way to write a value. It also holds the evidence tables
// and claims that tie a number to data. It does no I/O, and no model takes part.
//
// # Numbers
//
// [Numbers] reads Markdown as it renders. It finds digits of any script, number
// words, fractions, multiples, ranks and vague quantities, each with its exact
// value, precision, unit and qualifier. Every digit that shows is part of some
// [Number], and a malformed group such as "1200,1350" is never fused into one.
//
// Words are read in the language of one [Locale] at a
// time. Words of another language, and Roman numerals in Latin letters, are not
// seen. Nor is what Markdown does not show, such as a link's address or a
// comment: display a checked text rendered, not raw.
//
// A text over [MaxTextBytes] or [MaxNumbers] is refused. One whose markup is too
// dense to render is returned whole, as a Number that has no value.
//
// # Agreement
//
// [Number.Compare] works in exact arithmetic, and [Format] writes a figure that
// is sure to pass it. Whether a number is about the right row, or states a
// quantity at all, is decided by the gate in package readback.
//
// # Claims
//
// A [Claim] names the cells of a [Table] that a number comes from, and the
// arithmetic over them. [Claim.Eval] computes it, with its unit.
//
// Every function and method is safe for concurrent use. Test errors with
// [errors.Is]; their wording may change.
package claims
