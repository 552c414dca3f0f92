package semantic

import (
	"cmp"
	"sync"

	"github.com/readbackgo/readback-go/sqlguard"
)

// A Warehouse is an engine with its catalog and guard. It does not change.
//
// The public readback.Warehouse is defined as this type, so that our own
// packages can convert one to reach its catalog. That is why no field is exported.
type Warehouse struct {
	name, description string
	engine            sqlguard.Engine
	catalog           *Catalog
	guard             *sqlguard.Guard
	tracer            func() (*sqlguard.Guard, error)
	access            Access
}

// NewWarehouse makes the guard that a catalog asks for. An empty description means the catalog's.
func NewWarehouse(name, description string, engine sqlguard.Engine, c *Catalog) (*Warehouse, error) {
	rules := c.GuardConfig(engine.Dialect())
	guard, err := sqlguard.New(rules)
	if err != nil {
		return nil, err
	}
	c.adoptScopes(guard)
	tracer := sync.OnceValues(func() (*sqlguard.Guard, error) {
		return sqlguard.New(sqlguard.Config{Dialect: rules.Dialect, Schema: rules.Schema, Functions: rules.Functions})
	})
	return &Warehouse{name: name, description: cmp.Or(description, c.Description()), engine: engine, catalog: c, guard: guard, tracer: tracer}, nil
}

// Name is how tools pick the warehouse.
func (w *Warehouse) Name() string { return w.name }

// Description tells a model what it holds.
func (w *Warehouse) Description() string { return w.description }

// Engine runs its statements.
func (w *Warehouse) Engine() sqlguard.Engine { return w.engine }

// Dialect is its engine's.
func (w *Warehouse) Dialect() sqlguard.Dialect { return w.engine.Dialect() }

// Catalog says what its tables mean.
func (w *Warehouse) Catalog() *Catalog { return w.catalog }

// Guard applies the catalog's scopes and lists.
func (w *Warehouse) Guard() *sqlguard.Guard { return w.guard }

// Tracer reads the host's own statements, to which no scope or list applies.
func (w *Warehouse) Tracer() (*sqlguard.Guard, error) { return w.tracer() }

// With returns a copy of the warehouse that carries a turn's way of reading it.
func (w Warehouse) With(a Access) *Warehouse {
	w.access = a
	return &w
}

// Access is what [Warehouse.With] was given.
func (w *Warehouse) Access() Access { return w.access }
