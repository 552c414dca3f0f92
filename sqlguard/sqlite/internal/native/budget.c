//go:build cgo

// Meters the memory and the temporary files of a thread that has a budget.

#include <stddef.h>

#include "native.h"

__thread readback_budget *readback_current;

void readback_enter(readback_budget *b) { readback_current = b; }

void readback_stop(readback_budget *b) { __atomic_store_n(&b->stopped, 1, __ATOMIC_RELAXED); }

// readback_charge reports whether the thread may take more bytes. Fewer than none gives some back.
int readback_charge(int64_t bytes) {
	readback_budget *b = readback_current;
	if (!b) return 1;
	b->metered = 1;
	// SQLite heeds a failed allocation in places where it never looks for an interrupt.
	if (bytes > 0 && readback_stopped()) return 0;
	if (bytes > b->memory) {
		b->out_of_memory = 1;
		return 0;
	}
	b->memory -= bytes;
	return 1;
}

static sqlite3_mem_methods allocator;

// What malloc keeps beside each block.
enum { block_overhead = 16 };

static void *metered_malloc(int n) {
	return readback_charge((int64_t)n + block_overhead) ? allocator.xMalloc(n) : NULL;
}

static void *metered_realloc(void *p, int n) {
	return !readback_current || readback_charge((int64_t)n - allocator.xSize(p)) ? allocator.xRealloc(p, n) : NULL;
}

static void metered_free(void *p) {
	if (readback_current) readback_charge(-(int64_t)allocator.xSize(p) - block_overhead);
	allocator.xFree(p);
}

// SQLite takes an allocator only before its first use, which any package's init may be.
__attribute__((constructor)) static void meter_allocator(void) {
	if (sqlite3_config(SQLITE_CONFIG_GETMALLOC, &allocator) != SQLITE_OK) return;
	sqlite3_mem_methods metered = allocator;
	metered.xMalloc = metered_malloc;
	metered.xRealloc = metered_realloc;
	metered.xFree = metered_free;
	sqlite3_config(SQLITE_CONFIG_MALLOC, &metered);
}

// A temporary lies behind the system's own state of a file, whose pMethods points to it.
typedef struct {
	sqlite3_io_methods methods;
	const sqlite3_io_methods *system;
	int64_t size;
} temporary;

static int temporary_write(sqlite3_file *file, const void *data, int n, sqlite3_int64 offset) {
	temporary *t = (temporary *)file->pMethods;
	readback_budget *b = readback_current;
	int64_t growth = offset + n - t->size;
	if (readback_stopped()) return SQLITE_INTERRUPT; // a sort's merge looks for none
	if (b && growth > 0) {
		if (growth > b->disk) {
			b->out_of_disk = 1;
			return SQLITE_FULL;
		}
		b->disk -= growth;
		t->size += growth;
	}
	return t->system->xWrite(file, data, n, offset);
}

static int temporary_close(sqlite3_file *file) {
	temporary *t = (temporary *)file->pMethods;
	if (readback_current) readback_current->disk += t->size;
	file->pMethods = t->system;
	return t->system->xClose(file);
}

static sqlite3_vfs *system_vfs, metered_vfs;

static int temporary_offset(void) { return (system_vfs->szOsFile + 7) & ~7; }

static int metered_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted) {
	int rc = system_vfs->xOpen(system_vfs, name, file, flags, granted);
	if (rc != SQLITE_OK || !(flags & SQLITE_OPEN_DELETEONCLOSE)) return rc;
	temporary *t = (temporary *)((char *)file + temporary_offset());
	*t = (temporary){.methods = *file->pMethods, .system = file->pMethods};
	t->methods.iVersion = 1; // with no memory map, a file grows only by writes
	t->methods.xWrite = temporary_write;
	t->methods.xClose = temporary_close;
	file->pMethods = &t->methods;
	return SQLITE_OK;
}

// readback_register_vfs adds a file system that only a connection which names it uses.
int readback_register_vfs(void) {
	if (!(system_vfs = sqlite3_vfs_find(NULL))) return SQLITE_ERROR;
	metered_vfs = *system_vfs;
	metered_vfs.iVersion = 2; // the clock of version 1 is left out of this build
	metered_vfs.zName = "readback";
	metered_vfs.szOsFile = temporary_offset() + sizeof(temporary);
	metered_vfs.xOpen = metered_open;
	return sqlite3_vfs_register(&metered_vfs, 0);
}

// on_open sees every new connection of the process, and leaves alone all but an engine's.
static int on_open(sqlite3 *db, char **message, const void *api) {
	readback_budget *b = readback_current;
	if (!b || !b->opening) return SQLITE_OK;
	b->opening = 0;
	b->opened = db;
	int rc = readback_bound_functions(db);
	return rc != SQLITE_OK ? rc : readback_register_fts5(db);
}

// readback_expect_open has on_open set up the next connection, whose handle the driver keeps to itself.
int readback_expect_open(void) {
	readback_current->opening = 1;
	return sqlite3_auto_extension((void (*)(void))on_open);
}
