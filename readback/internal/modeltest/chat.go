package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// chat is Chat Completions, with the rules that Gemini, DeepSeek and vLLM add.
func chat(body []byte, reply Reply) ([]object, bool, error) {
	var request object
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, false, err
	}
	if err := checkChat(request); err != nil {
		return nil, false, err
	}
	history := objects(request["messages"])
	reason := cmp.Or(map[Fault]string{TokenLimit: "length", OddReason: "abort"}[reply.Fault], "stop")
	usage, signature := object{"total_tokens": Tokens}, sign(history)
	if reply.NoUsage {
		usage = nil
	}
	message := object{"role": "assistant", "content": reply.Text, "reasoning_content": signature, "refusal": nil, "annotations": []any{}}
	deltas := []object{{"role": "assistant"}}
	for _, half := range halves(signature) {
		deltas = append(deltas, object{"reasoning_content": half})
	}
	for _, half := range halves(reply.Text) {
		deltas = append(deltas, object{"content": half})
	}
	var calls []object
	for i, c := range reply.Calls {
		call := func(arguments string) object {
			function, extra := object{"name": c.Name, "arguments": arguments}, object{"google": object{"thought_signature": signature}}
			return object{"id": fmt.Sprint("call_", len(history), i), "type": "function", "function": function, "extra_content": extra}
		}
		calls = append(calls, call(c.Arguments))
		for _, piece := range []object{call(halves(c.Arguments)[0]), {"function": object{"arguments": halves(c.Arguments)[1]}}} {
			if piece["index"] = i; reply.OneIndex {
				piece["index"] = 0
			}
			deltas = append(deltas, object{"tool_calls": []object{piece}})
		}
	}
	if message["tool_calls"] = calls; reply.Fault == Refusal {
		message["refusal"], deltas = "No.", append(deltas, object{"refusal": "No."})
	}
	if request["stream"] != true {
		return []object{{"choices": []object{{"message": message, "finish_reason": reason}}, "usage": usage}}, false, nil
	}
	var events []object
	for _, delta := range append(deltas, object{}) {
		events = append(events, object{"choices": []object{{"delta": delta, "finish_reason": nil}}, "usage": nil})
	}
	events = append(events, ending, object{"choices": []object{{"delta": object{}, "finish_reason": reason}}})
	if request["stream_options"] != nil {
		events = append(events, object{"choices": []object{{"delta": object{}}}, "usage": usage})
	}
	return events, true, nil
}

func checkChat(request object) error {
	problems := []error{only(request, "model", "messages", "tools", "stream", "stream_options", "reasoning_effort")}
	if request["stream_options"] != nil && request["stream"] != true {
		problems = append(problems, errors.New("stream_options needs stream"))
	}
	for _, tool := range objects(request["tools"]) {
		function, _ := tool["function"].(object)
		problems = append(problems, checkSchema(function["name"], function["parameters"]))
	}
	var open openCalls
	history := objects(request["messages"])
	for i, message := range history {
		problems = append(problems, only(message, "role", "content", "tool_calls", "tool_call_id", "reasoning_content"))
		if message["role"] == "tool" {
			problems = append(problems, open.answer(message["tool_call_id"]))
			continue
		}
		if problems = append(problems, open.none()); message["role"] == "system" && i > 0 {
			problems = append(problems, errors.New("the system message must be at the beginning"))
		}
		for _, call := range objects(message["tool_calls"]) {
			problems = append(problems, open.open(call["id"]), checkChatCall(call, message, sign(history[:i])))
		}
	}
	return errors.Join(append(problems, open.none())...)
}

func checkChatCall(call, message object, signature string) error {
	function, _ := call["function"].(object)
	switch arguments, _ := function["arguments"].(string); {
	case message["reasoning_content"] != signature:
		return errors.New("reasoning_content must be passed back")
	case encode(call["extra_content"]) != encode(object{"google": object{"thought_signature": signature}}):
		return errors.New("a function call is missing its thought_signature")
	case !json.Valid([]byte(arguments)):
		return errors.New("a function call's arguments are not JSON")
	}
	return only(call, "id", "type", "function", "extra_content")
}
