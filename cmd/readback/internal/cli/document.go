package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/readback"
)

func init() {
	register(command{
		name:    "document",
		args:    "REPORT.md",
		summary: "Check a Markdown report against the statements in its `sql readback` blocks",
		example: `readback document --data sales.db --html report.html report.md`,
		setup:   func(flags *flag.FlagSet) action { return declareDocument(flags).run },
	})
}

type documentCommand struct {
	source         *source.Flags
	calendar       readback.Calendar
	given          checkInput
	markdown, html string
	pin            bool
}

func declareDocument(flags *flag.FlagSet) *documentCommand {
	c := &documentCommand{source: source.Declare(flags)}
	declareCalendar(flags, &c.calendar)
	flags.StringVar(&c.given.Locale, "locale", "", localeUsage)
	flags.StringVar(&c.given.Viewer, "viewer", "", viewerUsage)
	flags.BoolVar(&c.given.Strict, "strict", false, strictUsage)
	flags.Var((*repeated)(&c.given.links), "link", "`prefix` of addresses that the written Markdown may keep; may be repeated")
	flags.StringVar(&c.markdown, "markdown", "", "if it passes, write it to this `file` without statements and citations")
	flags.StringVar(&c.html, "html", "", "if it passes, write it to this `file` as a page with receipts")
	flags.BoolVar(&c.pin, "pin", false, "if its figures pass, record each result's digest in the report")
	return c
}

func (c *documentCommand) run(ctx context.Context, std Streams, args []string) error {
	doc, err := c.read(args)
	if err != nil {
		return err
	}
	checker, err := openChecker(ctx, c.source, c.calendar, std.Err)
	if err != nil {
		return err
	}
	defer checker.warehouse.Close()
	turn, err := checker.gather(ctx, c.given)
	if err != nil {
		return err
	}
	var failures []string
	var digests []string
	for _, s := range doc.statements {
		result, err := turn.Query(ctx, s.Code)
		if err != nil {
			return fmt.Errorf("%s: %w", doc.position(s.Start), err)
		}
		digests = append(digests, result.Source().Digest)
		if s.digest != "" && s.digest != result.Source().Digest && !c.pin {
			failures = append(failures, fmt.Sprintf("%s: %s: the rows of %s are not those that were pinned", doc.position(s.Start), readback.Stale, result.ID))
		}
	}
	report, err := turn.Check(ctx, readback.Draft{Text: doc.prose()})
	if err != nil {
		return err
	}
	if failures = append(failures, doc.failures(report)...); len(failures) > 0 {
		fmt.Fprintln(std.Out, printable(strings.Join(failures, "\n")))
		return errRejected
	}
	if err := c.write(doc, report, digests); err != nil {
		return err
	}
	_, err = fmt.Fprintln(std.Out, printable(doc.summary(report)))
	return err
}

func (c *documentCommand) read(args []string) (*document, error) {
	switch {
	case len(args) != 1:
		return nil, errors.New("name one Markdown file")
	case !c.source.Given():
		return nil, errors.New("add --data or --db for the report's statements to run on")
	case sameFile(args[0], c.markdown) || sameFile(args[0], c.html):
		return nil, errors.New("the output would overwrite the report, and lose its statements")
	}
	text, err := readTextFile(args[0])
	if err != nil {
		return nil, err
	}
	return parseDocument(args[0], text)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// write makes the files that the flags ask for.
func (c *documentCommand) write(doc *document, report readback.Report, digests []string) error {
	var errs []error
	save := func(name, text string) { errs = append(errs, os.WriteFile(name, []byte(text), 0o666)) } //nolint:gosec // for publication, under the umask
	if c.markdown != "" {
		save(c.markdown, strings.TrimSpace(report.Text())+"\n")
	}
	if c.html != "" {
		page, err := documentPage(doc, report)
		if err != nil {
			return err
		}
		save(c.html, page)
	}
	if pinned := doc.pinned(digests); c.pin && pinned != doc.text {
		save(doc.name, pinned)
	}
	return errors.Join(errs...)
}
