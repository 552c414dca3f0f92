package a2aserver

import (
	"encoding/json"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/readbackgo/readback-go/readback"
)

// A verdict is a reply's data. It leaves out the answer's Markdown, of which only what renders was checked.
type verdict struct {
	Outcome     readback.Outcome  `json:"outcome"`
	Stamp       readback.Stamp    `json:"stamp"`
	Author      string            `json:"author"`
	Assumptions []string          `json:"assumptions,omitempty"`
	Choices     []readback.Choice `json:"choices,omitempty"`
	// Checked is false if nothing in the text was traced to data.
	Checked  bool      `json:"checked"`
	Receipts []receipt `json:"receipts"`
}

type receipt struct {
	Text string `json:"text"`
	*readback.Receipt
}

func messageOf(answer readback.Answer) (*a2a.Message, error) {
	v := verdict{
		Outcome: answer.Outcome(), Stamp: answer.Stamp(), Author: answer.Author(), Checked: answer.Checked(),
		Assumptions: answer.Assumptions(), Choices: answer.Choices(), Receipts: []receipt{},
	}
	for _, f := range answer.Findings() {
		if f.Receipt != nil {
			v.Receipts = append(v.Receipts, receipt{f.Text, f.Receipt})
		}
	}
	encoded, err := json.Marshal(v)
	text, data := a2a.NewTextPart(answer.Plain()), a2a.NewDataPart(json.RawMessage(encoded))
	text.MediaType, data.MediaType = textType, dataType
	return a2a.NewMessage(a2a.MessageRoleAgent, text, data), err
}
