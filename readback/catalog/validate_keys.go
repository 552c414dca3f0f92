package catalog

func (k *validator) keys(tablePath string, t Table) {
	for i, key := range t.UniqueKeys {
		if len(key) == 0 {
			k.failf(item(tablePath+".unique_keys", i), "want a list of columns, such as [shop, number]")
		}
	}
	for i, key := range t.ForeignKeys {
		path := item(tablePath+".foreign_keys", i)
		k.require(path, "table", key.Table)
		if len(key.Columns) == 0 {
			k.failf(path+".columns", "columns is missing")
		} else if len(key.References) > 0 && len(key.References) != len(key.Columns) {
			k.failf(path+".references", "want one for each of columns")
		}
	}
}
