// The part of SQLite's stable C interface that this package calls. The library
// itself is linked by the driver, whose header another module cannot include.

#include <stdint.h>

typedef struct sqlite3 sqlite3;
typedef struct sqlite3_stmt sqlite3_stmt;
typedef struct sqlite3_value sqlite3_value;
typedef struct sqlite3_context sqlite3_context;
typedef long long sqlite3_int64;

// A slot of a method table that this package copies or leaves empty.
typedef void (*unused_method)(void);

enum {
	SQLITE_OK = 0,
	SQLITE_ERROR = 1,
	SQLITE_NOMEM = 7,
	SQLITE_INTERRUPT = 9,
	SQLITE_FULL = 13,
	SQLITE_ROW = 100,
	SQLITE_DONE = 101,

	SQLITE_TEXT = 3,
	SQLITE_UTF8 = 1,
	SQLITE_DETERMINISTIC = 0x800,
	SQLITE_INNOCUOUS = 0x200000,
	SQLITE_RESULT_SUBTYPE = 0x1000000,

	SQLITE_OPEN_READWRITE = 0x2,
	SQLITE_OPEN_DELETEONCLOSE = 0x8,
	SQLITE_OPEN_NOMUTEX = 0x8000,

	SQLITE_CONFIG_MALLOC = 4,
	SQLITE_CONFIG_GETMALLOC = 5,
	SQLITE_LIMIT_LENGTH = 0,
	SQLITE_LIMIT_LIKE_PATTERN_LENGTH = 8,
	SQLITE_STMTSTATUS_MEMUSED = 99,
};

typedef struct {
	void *(*xMalloc)(int);
	void (*xFree)(void *);
	void *(*xRealloc)(void *, int);
	int (*xSize)(void *);
	unused_method xRoundup, xInit, xShutdown;
	void *pAppData;
} sqlite3_mem_methods;

typedef struct sqlite3_file {
	const struct sqlite3_io_methods *pMethods;
} sqlite3_file;

// Version 1.
typedef struct sqlite3_io_methods {
	int iVersion;
	int (*xClose)(sqlite3_file *);
	unused_method xRead;
	int (*xWrite)(sqlite3_file *, const void *, int, sqlite3_int64);
	unused_method rest[9];
} sqlite3_io_methods;

// Version 2.
typedef struct sqlite3_vfs {
	int iVersion, szOsFile, mxPathname;
	struct sqlite3_vfs *pNext;
	const char *zName;
	void *pAppData;
	int (*xOpen)(struct sqlite3_vfs *, const char *, sqlite3_file *, int, int *);
	unused_method rest[12];
} sqlite3_vfs;

typedef struct {
	const struct sqlite3_module *pModule;
	int nRef;
	char *zErrMsg;
} sqlite3_vtab;

typedef struct {
	sqlite3_vtab *pVtab;
} sqlite3_vtab_cursor;

// Version 1.
typedef struct sqlite3_module {
	int iVersion;
	int (*xCreate)(sqlite3 *, void *, int, const char *const *, sqlite3_vtab **, char **);
	int (*xConnect)(sqlite3 *, void *, int, const char *const *, sqlite3_vtab **, char **);
	int (*xBestIndex)(sqlite3_vtab *, void *);
	int (*xDisconnect)(sqlite3_vtab *);
	unused_method xDestroy;
	int (*xOpen)(sqlite3_vtab *, sqlite3_vtab_cursor **);
	int (*xClose)(sqlite3_vtab_cursor *);
	int (*xFilter)(sqlite3_vtab_cursor *, int, const char *, int, sqlite3_value **);
	int (*xNext)(sqlite3_vtab_cursor *);
	int (*xEof)(sqlite3_vtab_cursor *);
	int (*xColumn)(sqlite3_vtab_cursor *, sqlite3_context *, int);
	int (*xRowid)(sqlite3_vtab_cursor *, sqlite3_int64 *);
	unused_method rest[7];
} sqlite3_module;

int sqlite3_config(int, ...);
int sqlite3_compileoption_used(const char *);
int sqlite3_auto_extension(void (*)(void));
sqlite3_vfs *sqlite3_vfs_find(const char *);
int sqlite3_vfs_register(sqlite3_vfs *, int);
void *sqlite3_malloc(int);
void sqlite3_free(void *);
char *sqlite3_mprintf(const char *, ...);

int sqlite3_open_v2(const char *, sqlite3 **, int, const char *);
int sqlite3_close_v2(sqlite3 *);
int sqlite3_limit(sqlite3 *, int, int);
const char *sqlite3_errmsg(sqlite3 *);

int sqlite3_prepare_v2(sqlite3 *, const char *, int, sqlite3_stmt **, const char **);
sqlite3_stmt *sqlite3_next_stmt(sqlite3 *, sqlite3_stmt *);
int sqlite3_stmt_status(sqlite3_stmt *, int, int);
int sqlite3_column_count(sqlite3_stmt *);
int sqlite3_bind_text(sqlite3_stmt *, int, const char *, int, void (*)(void *));
int sqlite3_bind_value(sqlite3_stmt *, int, const sqlite3_value *);
int sqlite3_clear_bindings(sqlite3_stmt *);
int sqlite3_step(sqlite3_stmt *);
int sqlite3_reset(sqlite3_stmt *);
int sqlite3_finalize(sqlite3_stmt *);
sqlite3_value *sqlite3_column_value(sqlite3_stmt *, int);
sqlite3_int64 sqlite3_column_int64(sqlite3_stmt *, int);

int sqlite3_create_function_v2(sqlite3 *, const char *, int, int, void *, void (*)(sqlite3_context *, int, sqlite3_value **),
                               unused_method, unused_method, void (*)(void *));
void *sqlite3_user_data(sqlite3_context *);
sqlite3 *sqlite3_context_db_handle(sqlite3_context *);
int sqlite3_value_type(sqlite3_value *);
int sqlite3_value_bytes(sqlite3_value *);
const unsigned char *sqlite3_value_text(sqlite3_value *);
void sqlite3_result_int(sqlite3_context *, int);
void sqlite3_result_value(sqlite3_context *, sqlite3_value *);
void sqlite3_result_error(sqlite3_context *, const char *, int);
void sqlite3_result_error_code(sqlite3_context *, int);

int sqlite3_strlike(const char *, const char *, unsigned);

int sqlite3_create_module(sqlite3 *, const char *, const sqlite3_module *, void *);
int sqlite3_declare_vtab(sqlite3 *, const char *);
