package readback

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
)

// WarehouseConfig configures a [Warehouse]. Only Engine is required.
type WarehouseConfig struct {
	// Name is how tools pick it: letters, digits, _ and -. Empty means "main".
	Name string
	// Description tells a model what it holds. Empty means the catalog's.
	Description string
	Engine      sqlguard.Engine
	Catalog     *catalog.Spec

	_ [0]func() // not comparable, so that it can gain a field of any type
}

// A Warehouse is an engine with its catalog and guard, prepared once by
// [NewWarehouse]. It is needed only for a gate with several, or to choose one for
// each request. It does not change, and is safe to share.
type Warehouse semantic.Warehouse

// NewWarehouse reads the engine's tables, and joins the catalog to them.
func NewWarehouse(ctx context.Context, c WarehouseConfig) (*Warehouse, error) {
	name := cmp.Or(c.Name, "main")
	if !toolName.MatchString(name) {
		return nil, fmt.Errorf("%w: a warehouse's name is a letter, then letters, digits, _ and -", ErrConfig)
	}
	joined, err := joinCatalog(ctx, c.Engine, c.Catalog)
	if err != nil {
		return nil, err
	}
	w, err := semantic.NewWarehouse(name, c.Description, c.Engine, joined)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrConfig, err)
	}
	return (*Warehouse)(w), nil
}

// Name is the warehouse's name.
func (w *Warehouse) Name() string { return (*semantic.Warehouse)(w).Name() }

// CheckCatalog lists what lacks a unit or a definition, fails the range check,
// or no longer matches the database; faults come first. It is for the host's
// tests, and not for a viewer: it runs each measure on every row, outside any scope.
func CheckCatalog(ctx context.Context, engine sqlguard.Engine, spec *catalog.Spec) ([]catalog.Problem, error) {
	joined, err := joinCatalog(ctx, engine, spec)
	if err != nil {
		return nil, err
	}
	return joined.Check(ctx, engine)
}

func joinCatalog(ctx context.Context, engine sqlguard.Engine, spec *catalog.Spec) (*semantic.Catalog, error) {
	if v := reflect.ValueOf(engine); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, fmt.Errorf("%w: the warehouse's engine is nil", ErrConfig)
	}
	tables, err := engine.Tables(ctx)
	if err != nil {
		return nil, fmt.Errorf("readback: reading the warehouse's tables: %w", err)
	}
	joined, err := semantic.New(spec, tables)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrConfig, err)
	}
	return joined, nil
}

// openWarehouses validates a host's list.
func openWarehouses(given []*Warehouse) ([]*semantic.Warehouse, error) {
	list := make([]*semantic.Warehouse, len(given))
	for i, w := range given {
		if w == nil || w.Name() == "" {
			return nil, fmt.Errorf("%w: warehouse %d did not come from NewWarehouse", ErrConfig, i)
		}
		if slices.ContainsFunc(given[:i], func(other *Warehouse) bool { return other.Name() == w.Name() }) {
			return nil, fmt.Errorf("%w: two warehouses are named %q", ErrConfig, w.Name())
		}
		list[i] = (*semantic.Warehouse)(w)
	}
	return list, nil
}
