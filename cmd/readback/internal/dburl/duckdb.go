//go:build duckdb

package dburl

import _ "github.com/duckdb/duckdb-go/v2" // about 95 MB, so only on request
