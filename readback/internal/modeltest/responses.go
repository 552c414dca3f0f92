package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// responses is OpenAI's Responses API, with nothing stored.
func responses(body []byte, reply Reply) ([]object, bool, error) {
	var request object
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, false, err
	}
	if err := checkResponses(request); err != nil {
		return nil, false, err
	}
	input := objects(request["input"])
	output := []object{{"type": "reasoning", "id": fmt.Sprint("rs_", len(input)), "summary": []any{}, "encrypted_content": sign(input)}}
	if reply.Text != "" {
		part, phase := object{"type": "output_text", "text": reply.Text, "annotations": []any{}}, "final_answer"
		if reply.Fault == Refusal {
			part = object{"type": "refusal", "refusal": "No."}
		}
		if reply.Calls != nil {
			phase = "commentary"
		}
		output = append(output, object{"type": "message", "id": fmt.Sprint("msg_", len(input)), "role": "assistant", "phase": phase, "content": []object{part}})
	}
	for i, c := range reply.Calls {
		id := fmt.Sprint(len(input), "_", i)
		output = append(output, object{"type": "function_call", "id": "fc_" + id, "call_id": "call_" + id, "name": c.Name, "arguments": c.Arguments})
	}
	status := cmp.Or(map[Fault]string{TokenLimit: "incomplete", OddReason: "failed"}[reply.Fault], "completed")
	response := object{"status": status, "output": output, "error": nil}
	if !reply.NoUsage {
		response["usage"] = object{"total_tokens": Tokens}
	}
	if request["stream"] != true {
		return []object{response}, false, nil
	}
	events := []object{{"type": "response.created", "response": object{"status": "in_progress"}}}
	for _, half := range halves(reply.Text) {
		events = append(events, object{"type": "response.output_text.delta", "delta": half})
	}
	for _, item := range output {
		events = append(events, object{"type": "response.output_item.done", "item": item})
	}
	return append(events, object{"type": "keepalive"}, ending, object{"type": "response." + status, "response": response}), true, nil
}

func checkResponses(request object) error {
	problems := []error{only(request, "model", "input", "instructions", "tools", "stream", "store", "reasoning")}
	for _, tool := range objects(request["tools"]) {
		if problems = append(problems, checkSchema(tool["name"], tool["parameters"])); tool["strict"] != false {
			problems = append(problems, errors.New("a strict schema must require every property"))
		}
	}
	var open openCalls
	input, reasoned := objects(request["input"]), false
	for i, item := range input {
		switch item["type"] {
		case "reasoning":
			if reasoned = true; item["encrypted_content"] != sign(input[:i]) {
				problems = append(problems, errors.New("the encrypted content could not be verified"))
			}
			if i+1 == len(input) || input[i+1]["id"] == nil {
				problems = append(problems, errors.New("a reasoning item lacks its following item"))
			}
		case "function_call", "message":
			if !reasoned {
				problems = append(problems, errors.New("an item lacks its reasoning item"))
			}
			if item["type"] == "function_call" {
				problems = append(problems, open.open(item["call_id"]))
			}
		case "function_call_output":
			reasoned, problems = false, append(problems, open.answer(item["call_id"]))
		default:
			reasoned, problems = false, append(problems, open.none(), only(item, "role", "content"))
		}
	}
	return errors.Join(append(problems, open.none())...)
}
