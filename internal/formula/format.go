package formula

import (
	"slices"
	"strconv"
	"strings"
)

// Format writes e as Parse reads it.
func Format(e Expr, d Data) string {
	switch e := e.(type) {
	case Ref:
		return formatRef(e, d)
	case Const:
		return e.Value.String()
	case Binary:
		return formatOperand(e.Left, d, precedence(e)) + " " + string(e.Op) + " " + formatOperand(e.Right, d, precedence(e)+1)
	case Call:
		args := make([]string, len(e.Args))
		for i, arg := range e.Args {
			args[i] = Format(arg, d)
		}
		return string(e.Func) + "(" + strings.Join(args, ", ") + ")"
	}
	return ""
}

func precedence(b Binary) int {
	switch b.Op {
	case '+', '-':
		return 0
	case '^':
		return 2
	}
	return 1
}

func formatOperand(e Expr, d Data, least int) string {
	if b, ok := e.(Binary); ok && precedence(b) < least {
		return "(" + Format(e, d) + ")"
	}
	return Format(e, d)
}

func formatRef(r Ref, d Data) string {
	text := "r" + strconv.Itoa(r.Table+1)
	if r.Where != nil && r.Where.Text != "" {
		text += "[" + r.Where.Text + "]"
	} else if r.Rows != nil {
		text += "[" + formatRows(r.Rows) + "]"
	}
	if r.Column == WholeRow {
		return text
	}
	names := d.Columns(r.Table)
	switch name := names[r.Column]; {
	case slices.Index(names, name) != r.Column || slices.Contains(names[r.Column+1:], name):
		text += "." + strconv.Itoa(r.Column)
	case name == "" || isDigit(rune(name[0])) || strings.TrimLeftFunc(name, isNamePart) != "":
		text += `."` + strings.ReplaceAll(name, `"`, `""`) + `"`
	default:
		text += "." + name
	}
	if r.Part > 0 {
		text += "#" + strconv.Itoa(r.Part+1)
	}
	return text
}

func formatRows(rows []int) string {
	var runs []string
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n] == rows[0]+n {
			n++
		}
		run := strconv.Itoa(rows[0])
		if n > 1 {
			run += ":" + strconv.Itoa(rows[0]+n)
		}
		runs, rows = append(runs, run), rows[n:]
	}
	return strings.Join(runs, ",")
}
