package readback

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/seal"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/sqlguard"
)

// NoRepair is the [Config.Repairs] that never asks an agent for a second draft.
const NoRepair = -1

const (
	defaultMaxCalls = 24
	minKeyBytes     = 32
)

// Config configures a [Gate]. It needs exactly one of Warehouse, Warehouses and
// NoWarehouse, and nothing else.
type Config struct {
	// Warehouse is the database that answers come from. The gate never closes it.
	Warehouse sqlguard.Engine
	// Catalog says what its tables mean: units, scopes, definitions, measures.
	// Without one, units are guessed cautiously from column names. Its unit
	// rules also apply to the host's own evidence.
	Catalog *catalog.Spec
	// Warehouses is for a gate with several, each with its own catalog. Tools and
	// [Turn.In] pick one by name, and the first is the default.
	Warehouses []*Warehouse
	// NoWarehouse allows a gate without any: its evidence is the host's own, or
	// each request brings its warehouses.
	NoWarehouse bool

	// Policy is used for each request that has none of its own.
	Policy Policy
	// Calendar gives the time, time zone and fiscal year, in place of the catalog's.
	Calendar Calendar
	// MeasuresOnly offers the catalog's measures and no free SQL.
	MeasuresOnly bool
	// Repairs is how often an agent may try again after a rejection. Zero means once.
	Repairs int
	// MaxCalls is the ceiling on an agent's tool calls in a turn. Zero means 24.
	MaxCalls int

	// Redactor removes identifiers from the question, from rows and from the
	// answer. Nil means [redact.Default]. If it has a vault, a mark given as
	// a query's argument is bound as its original.
	Redactor *redact.Redactor
	// NoRedaction leaves identifiers as they are.
	NoRedaction bool
	// Key seals saved turns. It is at least 32 random bytes, and is needed only
	// for [Turn.Save] and [Gate.Resume].
	Key []byte

	// Approve, if set, is asked before each statement runs, from any goroutine.
	// A read-back is covered by its statement's approval. An error refuses.
	Approve func(context.Context, Viewer, Statement) (Decision, error)
	// OnEvent is called at the start and end of each step, from any goroutine.
	// The context that it returns at the start, if not nil, is used for the
	// step and passed back at its end.
	OnEvent func(context.Context, Event) context.Context
	// OnAnswer is called with each answer, refusals included, before it is
	// returned. If it fails, the caller gets its error and no answer.
	OnAnswer func(context.Context, Answer) error
}

// A Gate checks answers against data. It is safe to share between goroutines.
type Gate struct {
	warehouses atomic.Pointer[[]*semantic.Warehouse]
	refreshing sync.Mutex
	// rules is the catalog for a turn with no warehouse.
	rules        *semantic.Catalog
	policy       policy
	calendar     Calendar
	measuresOnly bool
	repairs      int
	maxCalls     int
	redactor     *redact.Redactor
	noRedaction  bool
	sealer       *seal.Turns // nil without a key
	approve      func(context.Context, Viewer, Statement) (Decision, error)
	onEvent      func(context.Context, Event) context.Context
	onAnswer     func(context.Context, Answer) error
}

// New validates the configuration and reads the warehouse's list of tables,
// within the engine's own timeout. After a change of schema, call [Gate.Refresh].
func New(c Config) (*Gate, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	g := &Gate{
		calendar:     c.Calendar,
		measuresOnly: c.MeasuresOnly,
		repairs:      max(cmp.Or(c.Repairs, 1), 0),
		maxCalls:     cmp.Or(c.MaxCalls, defaultMaxCalls),
		approve:      c.Approve,
		onEvent:      c.OnEvent,
		onAnswer:     c.OnAnswer,
	}
	var err error
	if g.policy, err = newPolicy(c.Policy); err != nil {
		return nil, err
	}
	if _, err = c.Calendar.resolve(period.Calendar{}); err != nil {
		return nil, err
	}
	g.noRedaction = c.NoRedaction
	if g.redactor, err = c.redactor(); err != nil {
		return nil, err
	}
	if len(c.Key) > 0 {
		g.sealer, err = seal.NewTurns(c.Key)
	}
	if err != nil {
		return nil, err
	}
	if err := g.open(c); err != nil {
		return nil, err
	}
	return g, nil
}

func (c Config) validate() error {
	var problem string
	switch hasWarehouse := c.Warehouse != nil || len(c.Warehouses) > 0; {
	case !hasWarehouse && !c.NoWarehouse:
		problem = "set Warehouse, or NoWarehouse if none is meant"
	case hasWarehouse && c.NoWarehouse:
		problem = "NoWarehouse is set, and so is a warehouse"
	case len(c.Warehouses) > 0 && (c.Warehouse != nil || c.Catalog != nil):
		problem = "Warehouses is set, and so is Warehouse or Catalog: make each with NewWarehouse"
	case c.Repairs < NoRepair || c.MaxCalls < 0:
		problem = "Repairs or MaxCalls is negative"
	case c.Redactor != nil && c.NoRedaction:
		problem = "NoRedaction is set, and so is a Redactor"
	case len(c.Key) > 0 && len(c.Key) < minKeyBytes:
		problem = "Key is shorter than 32 bytes"
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrConfig, problem)
}

func (c Config) redactor() (*redact.Redactor, error) {
	if c.NoRedaction {
		return redact.New(redact.Config{Kinds: []redact.Kind{}})
	}
	return cmp.Or(c.Redactor, redact.Default()), nil
}

func (g *Gate) open(c Config) (err error) {
	switch {
	case c.NoWarehouse:
		if g.rules, err = semantic.New(c.Catalog, nil); err != nil {
			return fmt.Errorf("%w: %w", ErrConfig, err)
		}
	case c.Warehouse != nil:
		w, err := NewWarehouse(context.Background(), WarehouseConfig{Engine: c.Warehouse, Catalog: c.Catalog})
		if err != nil {
			return err
		}
		c.Warehouses = []*Warehouse{w}
	}
	warehouses, err := openWarehouses(c.Warehouses)
	g.warehouses.Store(&warehouses)
	return err
}

// Answer is [Gate.Begin] and then [Turn.Answer]: all that most hosts need.
func (g *Gate) Answer(ctx context.Context, req Request, agents ...Agent) (Answer, error) {
	turn, err := g.Begin(ctx, req)
	if err != nil {
		return Answer{}, err
	}
	return turn.Answer(ctx, agents...)
}
