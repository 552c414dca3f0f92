// Package judge decides whether each statement of an answer is borne out by the evidence.
//
// The stages before it are packages of their own: language, evidence, reading and fact. Here a statement
// meets a fact. It holds if their values agree (agree.go), their coordinates do not conflict (conflict.go),
// and the fact is fit to be evidence (fit.go). decide.go chooses among facts, explain.go words a failure,
// words.go judges what has no figure, and reread.go judges again on a fresh read.
package judge

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback/internal/citation"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/reading"
	"github.com/readbackgo/readback-go/units"
)

// maxClaims limits the stated claims of one answer.
const maxClaims = 2_000

// ErrTooLarge is returned for an answer that is over a limit.
var ErrTooLarge = errors.New("the answer is over 1 MiB, or has over 20,000 numbers or 2,000 claims")

var errOverworked = errors.New("the claims together take too much arithmetic: state fewer, or let the query do the sums")

// A Turn is all that an answer is judged against.
type Turn struct {
	evidence.Setting
	Question string
	// Results are r1, r2, ... in order.
	Results []evidence.Result
	// Strict infers nothing: every figure needs a cited or stated claim.
	Strict bool
	// Allowed reports whether the host or the catalog holds an identifier. It may be nil.
	Allowed func(identifier string) bool
	// Reread fetches a result again, and is called at most once for each. It
	// returns nil, nil for one that has no second read. It may be nil.
	Reread func(ctx context.Context, result int) (*Fresh, error)
}

// Fresh is the second read of a result.
type Fresh struct {
	Rows [][]units.Cell
	Cut  bool
}

// An Answer is a text without its citations, and what it says of where its figures come from.
type Answer struct {
	Markdown  string
	Citations citation.List
	// Claims whose text is not in the answer are ignored.
	Claims []claims.Claim
}

// A Judge checks answers against one turn. It reads each result again at most once, and is not safe for concurrent use.
type Judge struct {
	turn    Turn
	first   *read
	rereads map[int]*reread
	// fresh is the evidence with every change that the rereads found, or nil.
	fresh *read
}

// A read is the results as one read gave them.
type read struct {
	*evidence.Index
	reader *reading.Reader
}

// New returns a judge of answers that rest on a turn.
func New(turn Turn) *Judge { return &Judge{turn: turn, rereads: map[int]*reread{}} }

func (j *Judge) newRead(results []evidence.Result) *read {
	index := evidence.New(j.turn.Setting, results)
	return &read{index, reading.New(index, j.turn.Question, j.turn.Allowed)}
}

// Check returns a finding for every number of an answer, and for every statement in words that could be checked, in order.
func (j *Judge) Check(ctx context.Context, a Answer) (findings []Finding, err error) {
	// A check that cannot finish rejects, and does not take the host's process with it.
	defer func() {
		if fault := recover(); fault != nil {
			bug, ok := fault.(runtime.Error)
			if !ok {
				panic(fault)
			}
			findings, err = nil, fmt.Errorf("the check could not finish: %w", bug)
		}
	}()
	if len(a.Markdown) > claims.MaxTextBytes || len(a.Claims) > maxClaims || len(a.Citations) > claims.MaxNumbers {
		return nil, ErrTooLarge
	}
	answer := reading.Answer{Doc: prose.Read(a.Markdown), Citations: a.Citations, Claims: a.Claims}
	if answer.Numbers = numeral.ScanDoc(answer.Doc, j.turn.Locale); len(answer.Numbers) > claims.MaxNumbers {
		return nil, ErrTooLarge
	}
	if j.first == nil {
		j.first = j.newRead(j.turn.Results)
	}
	c := j.decide(ctx, j.first, j.first.Index, answer)
	if c.cellsCited > mostCellsCited {
		return nil, errOverworked
	}
	return j.readBack(ctx, c.findings(), answer), nil
}
