package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/redact"
)

// The turn's tools that need more than passing on.
const (
	lookupTool   = "lookup"
	sqlTool      = "run_sql"
	readbackTool = "readback"
)

// addTools registers with the SDK's raw method: its generic one passes integers through float64.
func (c *caller) addTools() readback.Tools {
	tools := c.overview.Tools()
	for _, tool := range tools {
		listed := &mcp.Tool{
			Name: tool.Name, Description: tool.Description,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
		}
		if tool.Name == readbackTool {
			listed.Description, listed.InputSchema, listed.OutputSchema = checkDescription, checkInputSchema, checkOutputSchema
			c.protocol.AddTool(listed, c.check)
			continue
		}
		listed.InputSchema, listed.OutputSchema = inputSchema(tool), withHandles(tool.OutputSchema)
		c.protocol.AddTool(listed, c.call)
	}
	return tools
}

// call runs one of the turn's tools, in a turn of its own.
func (c *caller) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if len(redact.Marks(string(req.Params.Arguments))) > 0 {
		// It would match no row, and a count of none would then be verified.
		return (&refusal{Code: "mark", Message: "A mark such as [email-1] stands for nothing outside its own result. Select the rows by another column."}).toolResult()
	}
	progress, refused := c.resume(req)
	if refused != nil {
		return refused.toolResult()
	}
	turn, err := c.gate.Begin(ctx, c.request)
	if err != nil {
		return nil, err
	}
	text, err := turn.Tools().Call(ctx, req.Params.Name, progress.arguments)
	if errors.Is(err, readback.ErrHeld) { // no turn is kept that could wait
		return (&refusal{Code: "not_approved", Message: "This statement needs a person's approval, which cannot be given here. Try a narrower one."}).toolResult()
	}
	if err != nil {
		return nil, err
	}
	out, err := parseOutput(text)
	if err != nil {
		return nil, err
	}
	if progress.mayAsk {
		if q, ok := newQuestion(req.Params.Name, progress.arguments, out.candidates); ok {
			return c.ask(req, q)
		}
	}
	if err := c.addHandles(out, turn, req.Params.Name, progress.arguments); err != nil {
		return nil, err
	}
	return out.toolResult()
}

// argumentsOf reads absent arguments as none.
func argumentsOf(req *mcp.CallToolRequest) json.RawMessage {
	if text := strings.TrimSpace(string(req.Params.Arguments)); text == "" || text == "null" {
		return json.RawMessage("{}")
	}
	return req.Params.Arguments
}
