//go:build cgo

// Bounds the functions whose time grows with the product of two arguments' lengths.
//
// Nothing interrupts one call, and ltrim on two long texts takes minutes. So each
// is replaced by a function that checks the lengths, and then has SQLite's own
// do the work, on a second connection where it is not replaced.

#include <string.h>

#include "native.h"

// A call at this product takes about a third of a second.
enum { max_product = 1 << 26 };

// The matcher of LIKE and GLOB recurses once for each wildcard.
enum { max_pattern = 1000 };

static const struct {
	const char *name;
	int arguments, flags;
} quadratic[] = {
	{"trim", 2}, {"ltrim", 2}, {"rtrim", 2}, {"instr", 2}, {"replace", 3}, {"unhex", 2},
	{"like", 2}, {"like", 3}, {"glob", 2}, {"json_patch", 2, SQLITE_RESULT_SUBTYPE}, {"jsonb_patch", 2},
};

// A delegate is SQLite's own function. It is prepared on the first call.
typedef struct {
	const char *name;
	sqlite3 *db;
	sqlite3_stmt *call;
} delegate;

static int prepare(delegate *d, int argc) {
	sqlite3_close_v2(d->db); // of an attempt that failed
	int rc = sqlite3_open_v2(":memory:", &d->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
	if (rc != SQLITE_OK) return rc;
	sqlite3_limit(d->db, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, max_pattern);
	char *sql = sqlite3_mprintf("SELECT \"%w\"(?, ?%s)", d->name, argc == 3 ? ", ?" : "");
	rc = sql ? sqlite3_prepare_v2(d->db, sql, -1, &d->call, NULL) : SQLITE_NOMEM;
	sqlite3_free(sql);
	return rc;
}

// bind spares a text, the usual argument, from being copied.
static int bind(sqlite3_stmt *call, int i, sqlite3_value *v) {
	if (sqlite3_value_type(v) != SQLITE_TEXT) return sqlite3_bind_value(call, i, v);
	const char *text = (const char *)sqlite3_value_text(v);
	return text ? sqlite3_bind_text(call, i, text, sqlite3_value_bytes(v), NULL) : SQLITE_NOMEM;
}

static int64_t product(sqlite3_value **argv) { return (int64_t)sqlite3_value_bytes(argv[0]) * sqlite3_value_bytes(argv[1]); }

static void bounded_call(sqlite3_context *context, int argc, sqlite3_value **argv) {
	delegate *d = sqlite3_user_data(context);
	int rc = readback_stopped() ? SQLITE_INTERRUPT : d->call ? SQLITE_OK : prepare(d, argc);
	if (rc != SQLITE_OK) {
		sqlite3_result_error_code(context, rc);
		return;
	}
	sqlite3_limit(d->db, SQLITE_LIMIT_LENGTH, sqlite3_limit(sqlite3_context_db_handle(context), SQLITE_LIMIT_LENGTH, -1));
	for (int i = 0; i < argc && rc == SQLITE_OK; i++) rc = bind(d->call, i + 1, argv[i]);
	if (rc != SQLITE_OK) {
		sqlite3_result_error_code(context, rc);
	} else if (product(argv) > max_product) {
		sqlite3_result_error(context, "a text is too long to search for a pattern of that length", -1);
	} else if ((rc = sqlite3_step(d->call)) == SQLITE_ROW) {
		sqlite3_result_value(context, sqlite3_column_value(d->call, 0));
	} else {
		sqlite3_result_error(context, sqlite3_errmsg(d->db), -1);
		sqlite3_result_error_code(context, rc);
	}
	sqlite3_reset(d->call);
	sqlite3_clear_bindings(d->call);
}

// LIKE runs on every row of many queries, and SQLite exports its matcher.
static void bounded_like(sqlite3_context *context, int argc, sqlite3_value **argv) {
	int texts = sqlite3_value_type(argv[0]) == SQLITE_TEXT && sqlite3_value_type(argv[1]) == SQLITE_TEXT;
	const char *pattern = texts ? (const char *)sqlite3_value_text(argv[0]) : NULL;
	const char *text = texts ? (const char *)sqlite3_value_text(argv[1]) : NULL;
	if (pattern && text && product(argv) <= max_product && sqlite3_value_bytes(argv[0]) <= max_pattern && !readback_stopped()) {
		sqlite3_result_int(context, sqlite3_strlike(pattern, text, 0) == 0);
	} else {
		bounded_call(context, argc, argv);
	}
}

static void release(void *data) {
	delegate *d = data;
	sqlite3_finalize(d->call);
	sqlite3_close_v2(d->db);
	sqlite3_free(d);
}

int readback_bound_functions(sqlite3 *db) {
	int rc = SQLITE_OK;
	for (size_t i = 0; i < sizeof quadratic / sizeof *quadratic && rc == SQLITE_OK; i++) {
		delegate *d = sqlite3_malloc(sizeof *d);
		if (!d) return SQLITE_NOMEM;
		*d = (delegate){.name = quadratic[i].name};
		int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS | quadratic[i].flags;
		int like = strcmp(d->name, "like") == 0 && quadratic[i].arguments == 2;
		rc = sqlite3_create_function_v2(db, d->name, quadratic[i].arguments, flags, d, like ? bounded_like : bounded_call, NULL, NULL, release);
	}
	return rc;
}
