package readback

import (
	"context"
	"fmt"

	"github.com/readbackgo/readback-go/readback/internal/semantic"
)

// Refresh reads the tables of the gate's warehouses again, so that later turns
// see new tables and columns. A turn that has begun keeps those that it had.
//
// If it fails, as it does when a scope or a personal column no longer names
// anything, the gate stays as it was. For the warehouses of a [Request], call
// [NewWarehouse] again.
func (g *Gate) Refresh(ctx context.Context) error {
	if g == nil || g.redactor == nil {
		return fmt.Errorf("%w: the gate did not come from New", ErrConfig)
	}
	g.refreshing.Lock()
	defer g.refreshing.Unlock()
	var fresh []*semantic.Warehouse
	for _, w := range *g.warehouses.Load() {
		again, err := NewWarehouse(ctx, WarehouseConfig{Name: w.Name(), Description: w.Description(), Engine: w.Engine(), Catalog: w.Catalog().Spec()})
		if err != nil {
			return err
		}
		next := (*semantic.Warehouse)(again)
		if w.Catalog().HasTables() && !next.Catalog().HasTables() { // a guard with no list would allow any
			return fmt.Errorf("%w: the warehouse %s now lists no table", ErrConfig, w.Name())
		}
		fresh = append(fresh, next)
	}
	g.warehouses.Store(&fresh)
	return nil
}
