// Package readbackgo is the map of this module, and holds no code. Start with
// package [github.com/readbackgo/readback-go/readback].
//
// Readback rejects any answer with a number that plain code cannot trace to data.
// Data flows one way:
//
//	question → redact → your model → guard → engine → evidence → draft → judge → read back → report
//
// Five core packages are useful alone, and need no C compiler or driver:
//
//	readback   the gate: turns, tools, answers, streams, receipts
//	sqlguard   lets one SELECT through, scopes its rows, and traces its columns
//	claims     finds the numbers in a text, and compares them with values
//	units      exact values, units and unit rules
//	redact     replaces identifiers, and leaves figures alone
//
// An engine runs what the guard accepts:
//
//	sqlguard/sqlite, postgres, mysql, duckdb, trino
//
// The rest is optional, under readback/:
//
//	catalog       what the tables mean: units, definitions, entities, measures
//	floor         an agent with no model, driven by the catalog
//	csvdata       CSV, JSON, Excel and Parquet files as a warehouse
//	sample        a fictional sales warehouse
//	openaiagent, anthropicagent
//	              agents on the official SDKs
//	provider      one of those, chosen by flags and the environment
//	budget        a daily allowance of model tokens for each tenant
//	langchain     adapters for langchaingo
//	mcpserver     the tools over the Model Context Protocol
//	a2aserver     a gated agent over the Agent2Agent protocol
//	answerlog     a durable log of answers and receipts
//	tracing       OpenTelemetry spans and counters
//	eval          scores an agent against known truth
//	readbacktest  a scripted model and a faulty warehouse, for your tests
//
// The command is in cmd/readback, and whole programs are in examples.
//
// # Compatibility
//
// Every exported name, flag, JSON key and stored format keeps working in later
// releases. A release may add a field to a struct, a key to JSON, or a value to
// a set of constants: so name the fields in a literal, and give a switch a
// default. It may also reword an error, a prompt or a reason, and judge a draft
// more accurately.
package readbackgo
