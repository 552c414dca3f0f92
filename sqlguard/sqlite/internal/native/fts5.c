//go:build cgo

// Reads the rows of FTS5 tables where the driver was built without FTS5, as it
// is by default. It scans the stored content, and cannot search.

#include <stdlib.h>

#include "native.h"

typedef struct {
	sqlite3_vtab base;
	sqlite3 *db;
	char *scan; // selects the rowid, and then each column
} table;

typedef struct {
	sqlite3_vtab_cursor base;
	sqlite3_stmt *rows;
	int done;
} cursor;

static int table_disconnect(sqlite3_vtab *base) {
	free(((table *)base)->scan);
	free(base);
	return SQLITE_OK;
}

static int table_connect(sqlite3 *db, void *unused, int argc, const char *const *argv, sqlite3_vtab **out, char **message) {
	table *t = calloc(1, sizeof *t);
	if (!t) return SQLITE_NOMEM;
	char *declaration = NULL;
	int rc = readbackFullTextSQL(argc, (char **)argv, &declaration, &t->scan) ? sqlite3_declare_vtab(db, declaration) : SQLITE_ERROR;
	free(declaration);
	if (rc != SQLITE_OK) {
		table_disconnect(&t->base);
		return rc;
	}
	t->db = db;
	*out = &t->base;
	return SQLITE_OK;
}

// SQLite takes a module whose xCreate is NULL or xConnect for a table of that name.
static int table_create(sqlite3 *db, void *unused, int argc, const char *const *argv, sqlite3_vtab **out, char **message) {
	return SQLITE_ERROR;
}

static int table_plan(sqlite3_vtab *base, void *plan) { return SQLITE_OK; }

static int cursor_open(sqlite3_vtab *base, sqlite3_vtab_cursor **out) {
	table *t = (table *)base;
	sqlite3_stmt *rows;
	int rc = sqlite3_prepare_v2(t->db, t->scan, -1, &rows, NULL);
	if (rc != SQLITE_OK) return rc;
	cursor *c = sqlite3_malloc(sizeof *c);
	if (!c) {
		sqlite3_finalize(rows);
		return SQLITE_NOMEM;
	}
	*c = (cursor){.rows = rows};
	*out = &c->base;
	return SQLITE_OK;
}

static int cursor_close(sqlite3_vtab_cursor *base) {
	sqlite3_finalize(((cursor *)base)->rows);
	sqlite3_free(base);
	return SQLITE_OK;
}

static int cursor_next(sqlite3_vtab_cursor *base) {
	cursor *c = (cursor *)base;
	int rc = sqlite3_step(c->rows);
	c->done = rc != SQLITE_ROW;
	return rc == SQLITE_ROW || rc == SQLITE_DONE ? SQLITE_OK : rc;
}

static int cursor_start(sqlite3_vtab_cursor *base, int plan, const char *name, int argc, sqlite3_value **argv) {
	sqlite3_reset(((cursor *)base)->rows);
	return cursor_next(base);
}

static int cursor_done(sqlite3_vtab_cursor *base) { return ((cursor *)base)->done; }

static int cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int i) {
	sqlite3_result_value(context, sqlite3_column_value(((cursor *)base)->rows, i + 1));
	return SQLITE_OK;
}

static int cursor_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
	*rowid = sqlite3_column_int64(((cursor *)base)->rows, 0);
	return SQLITE_OK;
}

static const sqlite3_module module = {
	.iVersion = 1,
	.xCreate = table_create,
	.xConnect = table_connect,
	.xBestIndex = table_plan,
	.xDisconnect = table_disconnect,
	.xOpen = cursor_open,
	.xClose = cursor_close,
	.xFilter = cursor_start,
	.xNext = cursor_next,
	.xEof = cursor_done,
	.xColumn = cursor_column,
	.xRowid = cursor_rowid,
};

int readback_register_fts5(sqlite3 *db) {
	return sqlite3_compileoption_used("ENABLE_FTS5") ? SQLITE_OK : sqlite3_create_module(db, "fts5", &module, NULL);
}
