package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/readbackgo/readback-go/cmd/readback/internal/dbt"
	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
)

func init() {
	register(command{
		name:    "catalog init",
		args:    "[FILE]",
		summary: "Write a catalog to start from, to a new file or standard output",
		example: "readback catalog init --data sales.db catalog.yaml",
		setup:   setupCatalogInit,
	})
	register(command{
		name:    "catalog check",
		args:    "[FILE]",
		summary: "List what a catalog lacks, and where it no longer fits the data",
		example: "readback catalog check --data sales.db catalog.yaml",
		setup:   setupCatalogCheck,
	})
}

// catalogArgument returns the file that the arguments name, or else that of --catalog.
func catalogArgument(src *source.Flags, args []string) (string, error) {
	if src.Catalog != "" {
		args = append(args, src.Catalog)
	}
	switch {
	case len(args) == 0:
		return "", nil
	case len(args) > 1:
		return "", errors.New("name one catalog file")
	case !src.Given():
		return "", errors.New("give the data with --data or --db")
	}
	return args[0], nil
}

func setupCatalogInit(flags *flag.FlagSet) action {
	src := source.DeclareData(flags)
	project := flags.String("dbt", "", "`path` of a dbt project or its manifest, for descriptions and keys")
	return func(ctx context.Context, std Streams, args []string) error {
		path, err := catalogArgument(src, args)
		if err != nil {
			return err
		}
		warehouse, err := src.OpenOrSample(ctx, std.Err)
		if err != nil {
			return err
		}
		defer warehouse.Close()
		tables, err := warehouse.Engine.Tables(ctx)
		if err != nil {
			return err
		}
		if len(tables) == 0 {
			return errors.New("the data has no table")
		}
		said, err := readProject(*project, tables, std.Err)
		if err != nil {
			return err
		}
		starter := catalog.Starter(tables, said...)
		if path == "" {
			_, err = std.Out.Write(starter)
			return err
		}
		return createFile(path, starter)
	}
}

// readProject returns what the dbt project at path, if there is one, says of each table.
func readProject(path string, tables []sqlguard.Table, messages io.Writer) ([]catalog.Table, error) {
	if path == "" {
		return nil, nil
	}
	project, err := dbt.Read(path)
	if err != nil {
		return nil, err
	}
	said, known := project.Describe(tables), 0
	for _, t := range said {
		if t.Name != "" {
			known++
		}
	}
	if known == 0 {
		return nil, fmt.Errorf("%s describes none of the database's tables: name the schema that dbt builds in with --schema", project.From)
	}
	fmt.Fprintf(messages, "%s describes %d of %d tables.\n", printable(project.From), known, len(tables))
	return said, nil
}

// createFile never replaces a file, since a catalog is written by hand from then on.
func createFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func setupCatalogCheck(flags *flag.FlagSet) action {
	src := source.Declare(flags)
	asJSON := flags.Bool("json", false, "print the problems as JSON")
	strict := flags.Bool("strict", false, "fail on a missing unit or definition too, and not only on a fault")
	return func(ctx context.Context, std Streams, args []string) (err error) {
		if src.Catalog, err = catalogArgument(src, args); err != nil {
			return err
		}
		problems, err := catalogProblems(ctx, src, std.Err)
		if err != nil {
			return err
		}
		if *asJSON {
			err = writeJSON(std.Out, catalogReport{append([]catalog.Problem{}, problems...)})
		} else {
			printProblems(std.Out, src.Catalog, problems)
		}
		if err == nil && len(problems) > 0 && (*strict || problems[0].Kind.IsFault()) {
			return errRejected
		}
		return err
	}
}

type catalogReport struct {
	Problems []catalog.Problem `json:"problems"`
}

func catalogProblems(ctx context.Context, src *source.Flags, messages io.Writer) ([]catalog.Problem, error) {
	warehouse, err := src.OpenOrSample(ctx, messages)
	if err != nil {
		return nil, err
	}
	defer warehouse.Close()
	return readback.CheckCatalog(ctx, warehouse.Engine, warehouse.Catalog)
}

func printProblems(w io.Writer, file string, problems []catalog.Problem) {
	faults := 0
	for _, p := range problems {
		place := ""
		if p.Line > 0 && file != "" {
			place = fmt.Sprintf(" (%s:%d)", file, p.Line)
		}
		fmt.Fprintln(w, printable(fmt.Sprintf("%-13s  %s: %s%s", p.Kind, p.Subject, p.Message, place)))
		if p.Kind.IsFault() {
			faults++
		}
	}
	fmt.Fprintf(w, "Faults: %d. Missing units and definitions: %d.\n", faults, len(problems)-faults)
}
