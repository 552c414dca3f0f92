package eval

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// promptDate is the line of the turn's prompt that changes each day.
var promptDate = regexp.MustCompile(`- Today is \w+ \d{4}-\d\d-\d\d [^\\"]*`)

// sameRequest reports whether a recorded body asks what a new one does.
func sameRequest(recorded, body string) bool {
	switch {
	case recorded == body:
		return true
	case promptDate.MatchString(recorded):
		return promptDate.ReplaceAllString(recorded, "") == promptDate.ReplaceAllString(body, "")
	}
	// The first release's prompt had no date. Its client, tools and feedback differ too.
	outline := outlineOf(body)
	return promptDate.MatchString(body) && outline != nil && slices.Equal(outline, outlineOf(recorded))
}

// outlineOf is what a chat completion request says apart from the library's wording:
// the model, the questions, each rejection, and the rows of this attempt's calls.
func outlineOf(body string) []string {
	var request struct {
		Model    string
		Stream   bool
		Messages []struct{ Role, Content string }
	}
	if json.Unmarshal([]byte(body), &request) != nil || request.Messages == nil {
		return nil
	}
	asked, rows := []string{request.Model, strconv.FormatBool(request.Stream)}, []string(nil)
	for _, message := range request.Messages {
		switch {
		case message.Role == "tool":
			rows = append(rows, rowsOf(message.Content))
		case message.Role == "user" && strings.Contains(message.Content, "Your answer was not shown"):
			asked, rows = append(asked, "rejected"), nil
		case message.Role == "user":
			asked, rows = append(asked, message.Content), nil
		}
	}
	return append(asked, rows...)
}

func rowsOf(output string) string {
	var parsed struct {
		Results []struct{ Rows json.RawMessage }
	}
	_ = json.Unmarshal([]byte(output), &parsed) // other output has no rows
	var rows strings.Builder
	for _, result := range parsed.Results {
		rows.Write(result.Rows)
	}
	return rows.String()
}
