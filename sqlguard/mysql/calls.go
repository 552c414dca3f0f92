package mysql

import (
	"context"
	"errors"
	"fmt"

	driver "github.com/go-sql-driver/mysql"

	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// checkCalls refuses a call that this server would not answer as the guard takes it to.
// One allow-list serves MySQL and MariaDB of every version, and each lacks some of it.
func (e *Engine) checkCalls(ctx context.Context, c *session, s backend.Statement) error {
	calls, err := s.BuiltinCalls()
	if err != nil {
		return err
	}
	for _, call := range calls {
		name := call.Path[0].Key
		if err := e.checkFunction(ctx, c, name); err != nil {
			return err
		}
		if name != "convert_tz" || len(call.Args) != 3 {
			continue
		}
		for _, zone := range call.Args[1:] {
			if err := c.checkZone(ctx, zone, s.Args); err != nil {
				return err
			}
		}
	}
	return nil
}

// storedFunctionArguments is the error for an argument with an alias, where the
// server takes the function for a stored one, whether there is one or not.
const storedFunctionArguments = 1584

// checkFunction asks the server, once for each name, by preparing a call that never runs.
func (e *Engine) checkFunction(ctx context.Context, c *session, name string) error {
	if _, known := e.builtIn.Load(name); known {
		return nil
	}
	stmt, err := c.PrepareContext(ctx, "SELECT "+name+"(NULL AS x, NULL)")
	failure, answered := errors.AsType[*driver.MySQLError](err)
	switch {
	case err == nil:
		stmt.Close()
	case !answered || isOutage(err):
		return err
	case failure.Number == storedFunctionArguments:
		return backend.Fault(fmt.Sprintf("this server (version %s) has no built-in function %s: work the value out another way", c.version, name))
	}
	e.builtIn.Store(name, true)
	return nil
}

// checkZone refuses a time zone that convert_tz would turn into NULL. It knows zones
// by name only from tables that an administrator has to load.
func (c *session) checkZone(ctx context.Context, zone *syntax.Expr, args []any) error {
	var name any = "Europe/Paris" // for a zone that comes from the data
	switch zone.Kind {
	case syntax.String:
		name = zone.Text
	case syntax.Param:
		if zone.Index < len(args) {
			name = args[zone.Index]
		}
	}
	var known, hasTables bool
	const probe = "SELECT CONVERT_TZ('2020-01-01', '+00:00', ?) IS NOT NULL, CONVERT_TZ('2020-01-01', '+00:00', 'Europe/Paris') IS NOT NULL"
	switch err := c.QueryRowContext(ctx, probe, name).Scan(&known, &hasTables); {
	case err != nil || known:
		return err
	case hasTables:
		return backend.Fault("convert_tz is given a time zone that the server does not know: write one such as 'Europe/Paris' or '+01:00'")
	}
	return backend.Fault("this server has no time zone tables, so convert_tz gives NULL for a zone's name, even 'UTC': " +
		"write each zone as an offset, such as '+00:00', or have the tables loaded with mysql_tzinfo_to_sql")
}
