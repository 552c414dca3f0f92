package tabular

import (
	"slices"

	"github.com/readbackgo/readback-go/units"
)

// A field is a scalar with its path.
type field struct {
	name string
	cell units.Cell
}

// A layout collects one table per list path, in the order first met.
type layout struct {
	tables []*growing
	byName map[string]*growing
	// cells counts as it goes, since labels are repeated on each row beneath them.
	cells    int
	tooLarge bool
}

type growing struct {
	Table
	index map[string]int
}

func layOut(root node) ([]Table, error) {
	l := layout{byName: map[string]*growing{}}
	if l.add("", root, nil); l.tooLarge {
		return nil, ErrTooLarge
	}

	tables := []Table{}
	cells := 0
	for _, t := range l.tables {
		if cells += len(t.Columns) * len(t.Rows); cells > maxCells {
			return nil, ErrTooLarge
		}
		for i, row := range t.Rows {
			t.Rows[i] = append(row, make([]units.Cell, len(t.Columns)-len(row))...)
		}
		tables = append(tables, t.Table)
	}
	if len(tables) == 0 {
		return []Table{{}}, nil
	}
	return tables, nil
}

// add puts a value in the table at path. Labels are the texts of the objects
// around it, which say what its figures are about.
func (l *layout) add(path string, n node, labels []field) {
	switch {
	case l.tooLarge:
	case n.delim == '[':
		for _, element := range n.children {
			l.add(path, element, labels)
		}
	case isKeyedList(n):
		for _, element := range n.children {
			key := field{"key", units.TextCell(element.name)}
			l.addRecord(path, element, append(slices.Clip(labels), key))
		}
	default:
		l.addRecord(path, n, labels)
	}
}

func (l *layout) addRecord(path string, n node, labels []field) {
	fields, lists := l.flatten("", n)
	width := len(labels) + len(fields)
	if l.cells += width; l.tooLarge || l.cells > maxCells || width > maxColumns || len(path) > maxPathBytes {
		l.tooLarge = true
		return
	}
	if n.delim == 0 && path != "" {
		fields[0].name = path
	}
	hasFigure := slices.ContainsFunc(fields, func(f field) bool { return !isLabel(f) })
	if len(fields) > 0 && (hasFigure || len(lists) == 0) {
		t := l.table(path)
		t.addRow(slices.Concat(labels, fields))
		l.cells += len(t.Columns) - width
		l.tooLarge = len(t.Columns) > maxColumns || len(l.tables) > maxTables
	}
	if len(lists) == 0 {
		return
	}
	labels = slices.Concat(labels, slices.DeleteFunc(fields, func(f field) bool { return !isLabel(f) }))
	for _, list := range lists {
		l.add(join(path, list.name), list, labels)
	}
}

func isLabel(f field) bool { return f.cell.Kind() == units.Text || f.cell.Kind() == units.Time }

// isKeyedList reports whether an object maps names to records of one shape.
func isKeyedList(n node) bool {
	sameName := func(a, b node) bool { return a.name == b.name }
	return n.delim == '{' && len(n.children) > 1 && !slices.ContainsFunc(n.children, func(child node) bool {
		return child.delim != '{' || !slices.EqualFunc(child.children, n.children[0].children, sameName)
	})
}

// flatten gives the scalars and the lists of a value, each named by its path.
func (l *layout) flatten(path string, n node) (fields []field, lists []node) {
	switch {
	case l.tooLarge || len(path) > maxPathBytes:
		l.tooLarge = true
		return nil, nil
	case n.delim == 0 && path == "":
		return []field{{"value", n.cell}}, nil
	case n.delim == 0:
		return []field{{path, n.cell}}, nil
	case n.delim == '[' || path != "" && isKeyedList(n):
		n.name = path
		return nil, []node{n}
	}
	for _, child := range n.children {
		moreFields, moreLists := l.flatten(join(path, child.name), child)
		fields, lists = append(fields, moreFields...), append(lists, moreLists...)
		if len(fields) > maxColumns || len(lists) > maxTables {
			l.tooLarge = true
		}
	}
	return fields, lists
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "_" + name
}

func (l *layout) table(path string) *growing {
	t := l.byName[path]
	if t == nil {
		t = &growing{Table: Table{Name: path}, index: map[string]int{}}
		l.byName[path] = t
		l.tables = append(l.tables, t)
	}
	return t
}

func (t *growing) addRow(fields []field) {
	row := make([]units.Cell, len(t.Columns))
	seen := make(map[string]bool, len(fields))
	for _, f := range fields {
		// A field may share its name with a label from the object around it.
		name := f.name
		for seen[name] {
			name += "_"
		}
		seen[name] = true
		column, known := t.index[name]
		if !known {
			column = len(t.Columns)
			t.index[name] = column
			t.Columns, row = append(t.Columns, name), append(row, units.Cell{})
		}
		row[column] = f.cell
	}
	t.Rows = append(t.Rows, row)
}
