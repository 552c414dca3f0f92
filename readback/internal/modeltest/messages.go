package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// messages is Anthropic's Messages API, for a model that binds its thinking to the conversation.
func messages(body []byte, reply Reply) ([]object, bool, error) {
	var request object
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, false, err
	}
	if err := checkMessages(request); err != nil {
		return nil, false, err
	}
	history := objects(request["messages"])
	usage, outputTokens := object{"input_tokens": Tokens - 600, "cache_read_input_tokens": 400, "cache_creation_input_tokens": 100}, 100
	if reply.NoUsage {
		usage, outputTokens = nil, 0
	}
	events := []object{{"type": "message_start", "message": object{"role": "assistant", "content": []any{}, "usage": usage}}}
	index := 0
	block := func(start object, deltas ...object) {
		events = append(events, object{"type": "content_block_start", "index": index, "content_block": start})
		for _, delta := range deltas {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		if events = append(events, object{"type": "content_block_stop", "index": index}); !reply.OneIndex {
			index++
		}
	}
	pieces := func(kind, key, text string) []object {
		return []object{{"type": kind, key: halves(text)[0]}, {"type": kind, key: halves(text)[1]}}
	}
	signature := object{"type": "signature_delta", "signature": sign(request["system"], request["tools"], history)}
	block(object{"type": "thinking", "thinking": "", "signature": ""}, append(pieces("thinking_delta", "thinking", thought), signature)...)
	block(object{"type": "text", "text": ""}, pieces("text_delta", "text", reply.Text)...)
	reason := "end_turn"
	for i, c := range reply.Calls {
		reason = "tool_use"
		start := object{"type": "tool_use", "id": fmt.Sprint("toolu_", len(history), "_", i), "name": c.Name, "input": object{}}
		block(start, pieces("input_json_delta", "partial_json", c.Arguments)...)
	}
	reason = cmp.Or(map[Fault]string{Refusal: "refusal", TokenLimit: "max_tokens", OddReason: "pause_turn"}[reply.Fault], reason)
	last := object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": outputTokens}}
	return append(events, ending, last, object{"type": "message_stop"}), true, nil
}

const thought = "Perhaps 7,654,321 <or so>."

func checkMessages(request object) error {
	problems := []error{only(request, "model", "max_tokens", "messages", "system", "tools", "stream", "thinking")}
	if request["max_tokens"] == nil || request["stream"] != true {
		problems = append(problems, errors.New("max_tokens and stream are required"))
	}
	for _, tool := range objects(request["tools"]) {
		problems = append(problems, only(tool, "name", "description", "input_schema"), checkSchema(tool["name"], tool["input_schema"]))
	}
	var open openCalls
	history := objects(request["messages"])
	for i, message := range history {
		blocks := objects(message["content"])
		if len(blocks) == 0 {
			blocks = []object{{"type": "text", "text": message["content"]}}
		}
		for _, block := range blocks {
			problems = append(problems, checkBlock(block, blocks[0], &open, sign(request["system"], request["tools"], history[:i])))
		}
		if message["role"] == "user" {
			problems = append(problems, open.none())
		}
	}
	if len(history) == 0 || history[len(history)-1]["role"] != "user" {
		problems = append(problems, errors.New("the conversation must end with a user message"))
	}
	return errors.Join(problems...)
}

func checkBlock(block, first object, open *openCalls, signature string) error {
	switch text, _ := block["text"].(string); block["type"] {
	case "text":
		if strings.TrimSpace(text) == "" {
			return errors.New("text blocks must not be blank")
		}
	case "thinking":
		if block["signature"] != signature || block["thinking"] != thought {
			return errors.New("a thinking block is bound to a different conversation")
		}
	case "tool_use":
		if _, isObject := block["input"].(object); !isObject || first["type"] != "thinking" {
			return errors.New("a tool_use block needs an object, and its thinking block")
		}
		return open.open(block["id"])
	case "tool_result":
		return open.answer(block["tool_use_id"])
	}
	return nil
}
