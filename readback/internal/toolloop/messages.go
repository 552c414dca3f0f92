package toolloop

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/briefing"
	"github.com/readbackgo/readback-go/readback/internal/conversation"
)

// An Object is JSON that is about to be sent.
type Object map[string]any

// JSON encodes the object. Its values must be plain, or valid JSON.
func (o Object) JSON() json.RawMessage {
	encoded, _ := json.Marshal(o) // such values always marshal
	return encoded
}

// Message is a text message, which every API writes in the same way.
func Message(role, text string) json.RawMessage { return Object{"role": role, "content": text}.JSON() }

// begin gives the transcript that an attempt starts from. It goes on with the
// kept one where that can be sent again unchanged, and otherwise starts anew.
func (a agent) begin(kept conversation.Transcript, attempt readback.Attempt) conversation.Transcript {
	key, results := a.key(attempt.Tools), attempt.Turn.Results()
	unseen := slices.DeleteFunc(slices.Clone(results), func(r readback.Result) bool { return slices.Contains(kept.Results, r.ID) })
	// A result is dropped when it is old, or the viewer may no longer read it.
	noneDropped := len(results)-len(unseen) == len(kept.Results)
	var next string
	switch {
	case kept.Key != key || !noneDropped:
		return a.beginAnew(key, attempt)
	case kept.Stage == conversation.Calling:
		return kept
	case kept.Stage == conversation.Drafted && attempt.Number > 1:
		next = attempt.Feedback
	case kept.Stage == conversation.Carried && kept.System == attempt.System:
		next = attempt.Question
	default:
		return a.beginAnew(key, attempt)
	}
	kept.Messages, kept.Draft = append(kept.Messages, Message("user", briefing.Results(unseen)+next)), ""
	return kept
}

// beginAnew retells the conversation as plain text, which any model accepts.
func (a agent) beginAnew(key string, attempt readback.Attempt) conversation.Transcript {
	turn := attempt.Turn
	messages := redactUsers(turn, a.opening)
	for _, e := range attempt.History {
		messages = append(messages, Message("user", turn.Redact(e.Question)), Message("assistant", turn.Redact(e.Answer)))
	}
	messages = append(messages, Message("user", briefing.Results(turn.Results())+attempt.Question))
	if attempt.Number > 1 {
		messages = append(messages, Message("assistant", briefing.Rejected(attempt)), Message("user", attempt.Feedback))
	}
	return conversation.Transcript{Key: key, System: attempt.System, Messages: messages}
}

func (a agent) key(tools readback.Tools) string {
	digest := sha256.New()
	fmt.Fprintf(digest, "%T %s", a.api, a.params)
	for _, tool := range tools {
		fmt.Fprintf(digest, "%q %q %q", tool.Name, tool.Description, tool.Schema)
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

func ids(results []readback.Result) []string {
	list := make([]string, len(results))
	for i, r := range results {
		list[i] = r.ID
	}
	return list
}

// redactUsers splits a list of the host's messages, and redacts the text of the user's.
func redactUsers(turn *readback.Turn, list json.RawMessage) []json.RawMessage {
	var messages []json.RawMessage
	_ = json.Unmarshal(list, &messages) // it was marshalled from a slice
	for i, raw := range messages {
		var message Object
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		if decoder.Decode(&message) != nil || message["role"] != "user" {
			continue
		}
		redactText(turn, message, "content")
		parts, _ := message["content"].([]any)
		for _, part := range parts {
			fields, _ := part.(map[string]any)
			redactText(turn, fields, "text")
		}
		messages[i] = message.JSON()
	}
	return messages
}

func redactText(turn *readback.Turn, fields Object, key string) {
	if text, ok := fields[key].(string); ok {
		fields[key] = turn.Redact(text)
	}
}
