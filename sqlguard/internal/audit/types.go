package audit

import (
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

type dataType uint8

const (
	unknownType dataType = iota
	integer
	fraction // a number that division does not truncate
	text
	date
	timestamp
	timeOfDay
)

func (t dataType) isTime() bool { return t >= date }

// typeNamed reads a type as engines spell it, in a schema or in a cast.
func typeNamed(d syntax.Dialect, name string) dataType {
	name = syntax.LowerASCII(name)
	if end := strings.IndexAny(name, "( "); end >= 0 {
		name = name[:end]
	}
	switch name {
	case "int", "integer", "smallint", "tinyint", "mediumint", "bigint", "int2", "int4", "int8", "signed", "unsigned":
		return integer
	case "real", "float", "double", "float4", "float8":
		return fraction
	case "decimal", "numeric", "dec", "money":
		if d != syntax.SQLite { // which stores 5.00 as the integer 5
			return fraction
		}
	case "text", "varchar", "char", "character", "nvarchar", "nchar", "string", "clob", "citext", "enum", "tinytext", "mediumtext", "longtext":
		return text
	case "date":
		return date
	case "datetime", "timestamp", "timestamptz":
		return timestamp
	case "time", "timetz":
		return timeOfDay
	}
	return unknownType
}

// commonType is that of a value which may be either.
func commonType(a, b dataType) dataType {
	switch {
	case a == b:
		return a
	case a == fraction || b == fraction:
		return fraction
	}
	return unknownType
}

// resultTypes are those of the functions whose class does not tell.
var resultTypes = map[string]dataType{
	"julianday": fraction, "total": fraction, "unixepoch": integer, "strftime": text, "date_diff": integer, "datediff": integer,
	"substr": text, "substring": text, "left": text, "right": text, "replace": text, "date_format": text, "to_char": text,
	"date": date, "curdate": date, "current_date": date, "last_day": date, "str_to_date": date,
	"now": timestamp, "datetime": timestamp, "current_timestamp": timestamp, "timediff": timeOfDay, "sec_to_time": timeOfDay,
}
