// Package readback lets no number reach a reader unless plain code has traced it
// to data and found that it agrees. It wraps the host's own agent loop, and
// calls no model itself.
//
//	db, err := sqlite.Open("warehouse.db")
//	gate, err := readback.New(readback.Config{Warehouse: db})
//	answer, err := gate.Answer(ctx, readback.Request{Question: q, Viewer: v}, myAgent)
//	fmt.Println(answer.Plain()) // or HTML, or Text for a Markdown renderer
//
// [Gate.Answer] redacts the question, gives the [Agent] a prompt and tools,
// checks its [Draft], asks once for a repair, and otherwise refuses.
// [Gate.Stream] does the same a sentence at a time. To take the steps yourself,
// [Gate.Begin] a [Turn], gather evidence with [Turn.Query] or [Turn.Record], and
// [Turn.Check] a draft.
//
// # The contract
//
// A number is whatever a reader would take for one, in digits or in words, once
// Markdown is rendered. It agrees if the evidence, in the written unit, lies
// within half a step of its last written digit, is what the sentence says it is,
// comes from data by a sound statement, and is still so when the statement runs
// again. Arithmetic is exact. Dates, identifiers and list numbering are exempt
// by named rules. A clear superlative, comparison, trend or denial must be true
// of the rows. A check that cannot finish rejects.
//
// A draft may cite a formula, as in "57%{=r1[1].won / r1[1].quota}". The gate
// cuts citations out, so show [Answer.Text] or another rendering, never your
// own copy of the draft.
//
// A [Report] or [Answer] gives no text of a draft that failed, unless the
// [Policy] asks for that. What is wrong with a draft is a [Finding] or an
// [Outcome]; errors are for broken configuration, I/O and cancellation.
//
// # Who is trusted
//
// The host is: its viewer, catalog, measures and recorded evidence. The
// question, the model and the contents of the data are not. Evidence belongs to
// one turn and one viewer.
//
// # What is not promised
//
// That the query was the right one for the question, or that opinion and unclear
// wording are true. Each number's [Receipt] shows the query, so that a person
// can judge it. [Answer.Checked] is false if nothing could be checked.
package readback
