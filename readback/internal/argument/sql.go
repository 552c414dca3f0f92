package argument

import "strings"

// Replace replaces each :name that is not in a string, a quoted name, a
// comment or a :: cast. It drops comments, so that SQL can be embedded in more.
func Replace(sql string, backslashEscapes bool, replace func(name string) string) string {
	var out strings.Builder
	for rest := sql; rest != ""; {
		n := 1
		switch {
		case strings.HasPrefix(rest, "--"):
			_, rest, _ = strings.Cut(rest, "\n")
			out.WriteByte('\n')
			continue
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
			out.WriteByte(' ')
			continue
		case strings.HasPrefix(rest, "::"):
			n = 2
		case strings.IndexByte("'\"`", rest[0]) >= 0:
			n = quotedLength(rest, backslashEscapes && rest[0] != '`')
		case rest[0] == ':' && nameLength(rest[1:]) > 0:
			end := 1 + nameLength(rest[1:])
			out.WriteString(replace(rest[1:end]))
			rest = rest[end:]
			continue
		}
		out.WriteString(rest[:n])
		rest = rest[n:]
	}
	return out.String()
}

func quotedLength(s string, backslashEscapes bool) int {
	for i := 1; i < len(s); i++ {
		if s[i] == s[0] {
			return i + 1
		}
		if s[i] == '\\' && backslashEscapes {
			i++
		}
	}
	return len(s)
}

func nameLength(s string) int {
	for i, r := range s {
		if r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (i == 0 || r < '0' || r > '9') {
			return i
		}
	}
	return len(s)
}

// NamesIn returns the names of the parameters that sql uses.
func NamesIn(sql string) []string {
	var names []string
	Replace(sql, false, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}
