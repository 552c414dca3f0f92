package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/sqlguard"
)

// maxHandles bounds the statements that one call can run.
const maxHandles = 32

// author stands for any client's model. A client's name for itself could hold anything.
const author = "mcp"

const checkDescription = "Check every number in a draft answer against the data. Call it before you show any answer that has a figure, and show only the text that it returns when it passes."

const (
	pass   = "pass"
	reject = "reject"
)

type checkArguments struct {
	Draft    string           `json:"draft"`
	Handles  []string         `json:"handles"`
	Question string           `json:"question"`
	Claims   []readback.Claim `json:"claims"`
	Receipts bool             `json:"receipts"`
}

type judgement struct {
	Verdict     string             `json:"verdict"`
	Stamp       readback.Stamp     `json:"stamp"`
	Checked     bool               `json:"checked"`
	Text        string             `json:"text,omitempty"`
	Assumptions []string           `json:"assumptions,omitempty"`
	Feedback    string             `json:"feedback,omitempty"`
	Findings    []readback.Finding `json:"findings"`
}

// check is the readback tool. It stands in for the turn's own, whose evidence
// does not outlast a call.
func (c *caller) check(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var verdict judgement
	err := c.overview.TraceTool(ctx, readbackTool, func(ctx context.Context) (err error) {
		verdict, err = c.judge(ctx, argumentsOf(req))
		return err
	})
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.toolResult()
	}
	if err != nil {
		return nil, err
	}
	return toolResult(verdict, false)
}

// judge gives a verdict only once the gate has recorded it.
func (c *caller) judge(ctx context.Context, arguments json.RawMessage) (judgement, error) {
	args, refused := parseCheck(arguments)
	if refused != nil {
		return judgement{}, refused
	}
	turn, refused := c.rebuild(ctx, args)
	if refused != nil {
		return judgement{}, refused
	}
	report, err := turn.Check(ctx, readback.Draft{Text: args.Draft, Claims: args.Claims, Author: author})
	if err != nil {
		return judgement{}, err
	}
	if _, err := turn.Finish(ctx, report); err != nil { // the host's error is not for a client
		return judgement{}, cannotJudge("not_recorded", "The verdict could not be recorded. Call readback again.")
	}
	return judgementOf(report, args.Receipts), nil
}

func cannotJudge(code, format string, args ...any) *refusal {
	return &refusal{Verdict: reject, Code: code, Message: fmt.Sprintf(format, args...)}
}

func parseCheck(arguments json.RawMessage) (checkArguments, *refusal) {
	var args checkArguments
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	switch {
	case decoder.Decode(&args) != nil || strings.TrimSpace(args.Draft) == "":
		return args, cannotJudge("arguments", "Give a draft, with a list of handles, and optionally question, claims and receipts: see the tool's schema.")
	case len(args.Handles) > maxHandles:
		return args, cannotJudge("arguments", "Give at most %d handles.", maxHandles)
	}
	return args, nil
}

// rebuild begins a turn with the evidence of the handles. It runs nothing unless all of them open.
func (c *caller) rebuild(ctx context.Context, args checkArguments) (*readback.Turn, *refusal) {
	handles := make([]handle, len(args.Handles))
	for i, sealed := range args.Handles {
		switch err := c.sealer.open(handlePurpose, c.request.Viewer, sealed, &handles[i]); {
		case errors.Is(err, errExpired):
			return nil, cannotJudge("expired_handle", "Handle %d %v. Call the tool that gave it again.", i+1, err)
		case errors.Is(err, errNewer):
			return nil, cannotJudge("bad_handle", "Handle %d %v. Call the tool that gave it again.", i+1, err)
		case err != nil:
			return nil, cannotJudge("bad_handle", "Handle %d %v. Copy it exactly, or call the tool that gave it again.", i+1, err)
		}
	}
	request := c.request
	request.ID, request.Question = cmp.Or(request.ID, c.requestID(args)), args.Question
	turn, err := c.gate.Begin(ctx, request)
	if err != nil {
		return nil, cannotJudge("arguments", "%v", err)
	}
	// Results go first, so that their ids follow the order of their handles.
	for _, replay := range []func(handle, context.Context, *readback.Turn) error{handle.replayResult, handle.replayAside} {
		for i, h := range handles {
			if err := replay(h, ctx, turn); err != nil {
				refused := cannotJudge(replayCode(err), "Handle %d could not be read again: %v", i+1, err)
				refused.cause = err
				return nil, refused
			}
		}
	}
	return turn, nil
}

// requestID is the same for a call and its retry, on any replica, and tells nothing of the draft.
func (c *caller) requestID(args checkArguments) string {
	args.Receipts = false
	call, _ := json.Marshal(args) // it was decoded from JSON
	return "mcp-" + hex.EncodeToString(c.sealer.key.Tag(sealContext("request", c.request.Viewer), call))
}

func replayCode(err error) string {
	if refused, ok := errors.AsType[*sqlguard.Refusal](err); ok {
		return string(refused.Code)
	}
	return string(readback.Unavailable)
}

// judgementOf leaves receipts out unless they are wanted: each repeats its SQL.
func judgementOf(report readback.Report, receipts bool) judgement {
	j := judgement{
		Verdict: reject, Stamp: report.Stamp(), Checked: report.Checked(), Text: report.Text(), Assumptions: report.Assumptions(),
		Feedback: report.Feedback(), Findings: report.Findings(),
	}
	if report.Passed() {
		j.Verdict = pass
	}
	if !receipts {
		for i := range j.Findings {
			j.Findings[i].Receipt, j.Findings[i].Shown = nil, readback.Span{}
		}
	}
	return j
}
