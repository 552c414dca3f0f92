package parquet

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

type cellReader func(parquet.Value) (string, datafile.Type)

var (
	number = datafile.Type{Number: true}
	text   = datafile.Type{}
)

const secondsPerDay = 24 * 60 * 60

// readerOf returns nil for a type that it cannot read.
func readerOf(t parquet.Type) cellReader {
	logical := t.LogicalType()
	if logical == nil {
		return readPhysical
	}
	switch l := logical.Value.(type) {
	case nil, *format.StringType, *format.EnumType, *format.JsonType, *format.NullType:
		return readPhysical
	case *format.IntType:
		if l.IsSigned {
			return readPhysical
		}
		return readUnsigned
	case *format.DecimalType:
		return decimalReader(l.Scale)
	case *format.DateType:
		return func(v parquet.Value) (string, datafile.Type) {
			return time.Unix(int64(v.Int32())*secondsPerDay, 0).UTC().Format(time.DateOnly), text
		}
	case *format.TimeType:
		return timeReader(l.Unit, "15:04:05.999999999")
	case *format.TimestampType:
		if l.IsAdjustedToUTC {
			return timeReader(l.Unit, timestamp+"Z")
		}
		return timeReader(l.Unit, timestamp)
	case *format.UUIDType:
		return func(v parquet.Value) (string, datafile.Type) {
			b := v.ByteArray()
			return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]), text
		}
	}
	return nil
}

const timestamp = "2006-01-02 15:04:05.999999999"

func readPhysical(v parquet.Value) (string, datafile.Type) {
	switch v.Kind() {
	case parquet.Boolean:
		return datafile.Bool(v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.FormatInt(integer(v), 10), number
	case parquet.Float:
		return readFloat(float64(v.Float()), 32)
	case parquet.Double:
		return readFloat(v.Double(), 64)
	case parquet.Int96: // a timestamp as Spark and Impala write it: nanoseconds, then a Julian day
		const unixEpoch = 2_440_588
		parts := v.Int96()
		return time.Unix((int64(parts[2])-unixEpoch)*secondsPerDay, int64(parts[1])<<32|int64(parts[0])).UTC().Format(timestamp), text
	default:
		if b := v.ByteArray(); !utf8.Valid(b) {
			return "0x" + hex.EncodeToString(b), text
		}
		return string(v.ByteArray()), text
	}
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func readUnsigned(v parquet.Value) (string, datafile.Type) {
	if v.Kind() == parquet.Int32 {
		return strconv.FormatUint(uint64(v.Uint32()), 10), number
	}
	return strconv.FormatUint(v.Uint64(), 10), number
}

func readFloat(f float64, bits int) (string, datafile.Type) {
	s := strconv.FormatFloat(f, 'f', -1, bits)
	switch {
	case math.IsNaN(f), math.IsInf(f, 0):
		return s, text
	case f == math.Trunc(f):
		s += ".0" // so that dividing it is not an integer's division
	}
	return s, number
}

func decimalReader(scale int32) cellReader {
	const mostDigits = 76
	if scale < 0 || scale > mostDigits {
		return nil
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return func(v parquet.Value) (string, datafile.Type) {
		n := new(big.Int)
		if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
			n.SetInt64(integer(v))
		} else if b := v.ByteArray(); len(b) > 0 { // two's complement, big-endian
			if n.SetBytes(b); b[0] >= 0x80 {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
			}
		}
		return new(big.Rat).SetFrac(n, divisor).FloatString(int(scale)), number
	}
}

func timeReader(unit format.TimeUnit, layout string) cellReader {
	step := int64(unit.Value.Duration())
	perSecond := int64(time.Second) / step
	return func(v parquet.Value) (string, datafile.Type) {
		n := integer(v)
		return time.Unix(n/perSecond, n%perSecond*step).UTC().Format(layout), text
	}
}
