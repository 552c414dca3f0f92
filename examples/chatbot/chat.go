package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/floor"
	"github.com/readbackgo/readback-go/readback/provider"
)

const (
	maxLineBytes = 1 << 20
	help         = "Ask a question. /new forgets the conversation, and /quit ends it."
)

var errNoAnswer = errors.New("there is no answer")

type chat struct {
	gate     *readback.Gate
	viewer   readback.Viewer
	model    provider.Model
	hasFloor bool
	// screen has the answers, and notes all else.
	screen, notes screen

	// last is the turn that the next question follows up.
	last readback.Answer
}

func (c *chat) converse(ctx context.Context, in io.Reader) error {
	lines, readErr := readLines(ctx, in)
	prompt := func() {}
	if isTerminal(in) {
		c.notes.line(plain, help)
		prompt = func() { c.screen.write(bold, "\n> ") }
		defer c.screen.line(plain, "")
	}
	for {
		prompt()
		select {
		case <-ctx.Done():
			return nil
		case err := <-readErr:
			return err
		case line := <-lines:
			if !c.obey(ctx, strings.TrimSpace(line)) {
				return nil
			}
		}
	}
}

// readLines reads apart, so that an interrupt need not wait for a line.
func readLines(ctx context.Context, in io.Reader) (<-chan string, <-chan error) {
	lines, ended := make(chan string), make(chan error, 1)
	go func() {
		scanner := bufio.NewScanner(in)
		scanner.Buffer(nil, maxLineBytes)
		for scanner.Scan() {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
		ended <- scanner.Err()
	}()
	return lines, ended
}

// obey acts on a line, and reports whether the chat goes on.
func (c *chat) obey(ctx context.Context, line string) bool {
	switch {
	case line == "":
	case line == "/quit", line == "quit", line == "exit":
		return false
	case line == "/new":
		c.last = readback.Answer{}
		c.notes.line(plain, "The conversation is forgotten.")
	case line == "help", strings.HasPrefix(line, "/"):
		c.notes.line(plain, help)
	default:
		if err := c.ask(ctx, c.withChoice(line)); err != nil && ctx.Err() == nil {
			c.notes.line(plain, "chatbot: "+err.Error())
		}
	}
	return true
}

// withChoice turns the number of a candidate into the last question, about that one.
func (c *chat) withChoice(line string) string {
	n, err := strconv.Atoi(line)
	if err != nil || n < 1 || n > len(c.last.Choices()) {
		return line
	}
	return c.last.Choices()[n-1].Question
}

// ask shows tool calls as they happen, and the answer once it is whole. Streamed
// text is Markdown, with link addresses and comments that the gate does not read.
func (c *chat) ask(ctx context.Context, question string) error {
	turn, err := c.gate.Begin(ctx, readback.Request{Question: question, Viewer: c.viewer, Earlier: c.last.Turn()})
	if err != nil {
		return err
	}
	var failure error
	progress := newProgress(c.screen, turn)
	for update, err := range turn.Stream(ctx, c.agents(&failure)...) {
		if over := err != nil || update.Kind == readback.EndUpdate; over && failure != nil && ctx.Err() == nil {
			c.notes.line(plain, "The model failed: "+failure.Error())
		}
		switch {
		case err != nil && failure != nil:
			return errNoAnswer // the failure has just been shown
		case err != nil:
			return err
		case update.Kind == readback.EndUpdate:
			progress.finish()
			c.screen.answer(update.Answer)
			c.last = update.Answer
		default:
			progress.show(update)
		}
	}
	return nil
}

// agents lists the model and then the floor. The model's error goes to failure,
// since a turn that the floor answers has none.
func (c *chat) agents(failure *error) []readback.Agent {
	var agents []readback.Agent
	if c.model.Agent != nil {
		agents = append(agents, func(ctx context.Context, a readback.Attempt) (draft readback.Draft, err error) {
			draft, *failure = c.model.Agent(ctx, a)
			return draft, *failure
		})
	}
	if c.hasFloor {
		agents = append(agents, floor.Agent)
	}
	return agents
}
