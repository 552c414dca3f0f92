package langchain

import (
	"slices"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/briefing"
)

// conversation puts the prompt and history before the messages, and redacts a copy of them all.
func (c Config) conversation(turn *readback.Turn, messages []llms.MessageContent) []llms.MessageContent {
	system := llms.TextParts(llms.ChatMessageTypeSystem, c.System)
	all := slices.Concat([]llms.MessageContent{system}, c.History, messages)
	all = slices.DeleteFunc(all, func(m llms.MessageContent) bool { return len(m.Parts) == 0 }) // the Anthropic client panics
	for i, message := range all {
		all[i].Parts = make([]llms.ContentPart, len(message.Parts))
		for j, part := range message.Parts {
			all[i].Parts[j] = redactPart(turn, part)
		}
	}
	return withSystem(all, "")
}

func redactPart(turn *readback.Turn, part llms.ContentPart) llms.ContentPart {
	switch p := part.(type) {
	case llms.TextContent:
		return llms.TextPart(turn.Redact(p.Text))
	case llms.CachedContent:
		p.ContentPart = redactPart(turn, p.ContentPart)
		return p
	}
	return part
}

// withSystem joins all system text and a prompt into one first message of one
// part, which is all that some providers read.
func withSystem(messages []llms.MessageContent, prompt string) []llms.MessageContent {
	var prompts []string
	var rest []llms.MessageContent
	for _, message := range messages {
		if message.Role != llms.ChatMessageTypeSystem {
			rest = append(rest, message)
		} else if text := textOf(message); text != "" {
			prompts = append(prompts, text)
		}
	}
	if !strings.Contains(strings.Join(prompts, ""), prompt) {
		prompts = append(prompts, prompt)
	}
	if prompts == nil {
		return rest
	}
	return slices.Insert(rest, 0, llms.TextParts(llms.ChatMessageTypeSystem, strings.Join(prompts, "\n\n")))
}

// briefed adds what the attempt brings: its prompt, the results so far, and any feedback.
func briefed(messages []llms.MessageContent, attempt readback.Attempt) []llms.MessageContent {
	messages = withSystem(messages, attempt.System)
	results := briefing.Results(attempt.Turn.Results())
	if attempt.Number > 1 {
		return append(messages,
			llms.TextParts(llms.ChatMessageTypeAI, briefing.Rejected(attempt)),
			llms.TextParts(llms.ChatMessageTypeHuman, results+attempt.Feedback))
	}
	if last := lastHuman(messages); last >= 0 && results != "" {
		messages[last].Parts = prepend(results, messages[last].Parts)
	}
	return messages
}

// prepend keeps a plain message plain, for servers that take no list of parts.
func prepend(text string, parts []llms.ContentPart) []llms.ContentPart {
	if first, ok := parts[0].(llms.TextContent); ok {
		text, parts = text+first.Text, parts[1:]
	}
	return append([]llms.ContentPart{llms.TextPart(text)}, parts...)
}

// lastHuman is the index of the question, or -1.
func lastHuman(messages []llms.MessageContent) int {
	for i, message := range slices.Backward(messages) {
		if message.Role == llms.ChatMessageTypeHuman || message.Role == llms.ChatMessageTypeGeneric {
			return i
		}
	}
	return -1
}

func textOf(message llms.MessageContent) string {
	var texts []string
	for _, part := range message.Parts {
		if cached, ok := part.(llms.CachedContent); ok {
			part = cached.ContentPart
		}
		if text, ok := part.(llms.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}
