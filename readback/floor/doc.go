// Package floor answers questions with no model, from the catalog alone.
//
// [Agent] is an agent like any other: it calls governed measures through the
// turn, so the viewer's scope holds, and the gate checks what it writes. Use it
// alone, or after a model's agent as the answer of last resort:
//
//	answer, err := gate.Answer(ctx, request, myAgent, floor.Agent)
//
// It answers, in English: look-ups ("open pipeline for Enterprise"), comparisons
// ("Delta vs United cancellations"), trends ("late share by month"), top-k ("the
// three biggest deals"), thresholds ("reps below 50% of quota") and definitions.
// It follows up ("and for SMB?") from the questions in [readback.Attempt.History].
//
// It answers only if it has accounted for every word of the question. So it
// declines forecasts, advice, unknown measures and any qualifier that it did
// not understand, and says what it can answer instead. Each answer restates the
// measure, members and period that it is about. To teach it a wording, add a
// synonym to the catalog.
package floor
