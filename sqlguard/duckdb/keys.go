package duckdb

// A foreign key cannot leave its schema. A unique index that is no constraint is
// left out: DuckDB lists its columns only as the text of expressions.
const listKeys = `
SELECT schema_name, table_name, constraint_index::VARCHAR, lower(split_part(constraint_type, ' ', 1)),
  constraint_column_names[place], schema_name, coalesce(referenced_table, ''), coalesce(referenced_column_names[place], '')
FROM (SELECT *, generate_subscripts(constraint_column_names, 1) AS place FROM duckdb_constraints())
WHERE database_name = current_database() AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY')
ORDER BY schema_name, table_name, constraint_index, place`
