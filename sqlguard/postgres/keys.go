package postgres

// listKeys reads indexes, since a unique one need not be a constraint. That of a
// table with heirs is left out: a query of the table reads their rows too.
const listKeys = `
SELECT n.nspname, c.relname, k.id, k.kind, coalesce(a.attname, ''),
  coalesce(tn.nspname, ''), coalesce(t.relname, ''), coalesce(ta.attname, '')
FROM (
  SELECT indrelid, indexrelid::text, CASE WHEN indisprimary THEN 'primary' ELSE 'unique' END,
    (indkey::int2[])[0:indnkeyatts - 1], 0::oid, NULL::int2[]
  FROM pg_index WHERE indisunique AND indisvalid AND indpred IS NULL
  UNION ALL
  SELECT conrelid, oid::text, 'foreign', conkey, confrelid, confkey FROM pg_constraint WHERE contype = 'f'
) AS k (owner, id, kind, own, target, targets)
JOIN pg_class c ON c.oid = k.owner AND NOT (c.relkind = 'r' AND c.relhassubclass)
JOIN pg_namespace n ON n.oid = c.relnamespace
CROSS JOIN LATERAL unnest(k.own, k.targets) WITH ORDINALITY AS part (own, target, place)
LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = part.own
LEFT JOIN pg_class t ON t.oid = k.target
LEFT JOIN pg_namespace tn ON tn.oid = t.relnamespace
LEFT JOIN pg_attribute ta ON ta.attrelid = t.oid AND ta.attnum = part.target
WHERE n.nspname IN (SELECT json_array_elements_text($1::text::json))
ORDER BY 1, 2, 4, 3, part.place`
