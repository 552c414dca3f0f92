#include "api.h"

// A readback_budget is what one thread's work in SQLite may use.
typedef struct {
	int64_t memory, disk; // bytes left
	int stopped;          // set by another thread
	int out_of_memory, out_of_disk;
	int metered;     // the allocator has seen this budget
	int opening;     // the next connection that this thread opens is an engine's
	sqlite3 *opened; // that connection
} readback_budget;

// The budget of the current thread; NULL on every thread of the host's own.
extern __thread readback_budget *readback_current;

static inline int readback_stopped(void) {
	return readback_current && __atomic_load_n(&readback_current->stopped, __ATOMIC_RELAXED);
}

void readback_enter(readback_budget *);
void readback_stop(readback_budget *);
int readback_charge(int64_t bytes);
int readback_register_vfs(void);
int readback_expect_open(void);

int readback_bound_functions(sqlite3 *);
int readback_register_fts5(sqlite3 *);

// Written in Go.
int readbackFullTextSQL(int argc, char **argv, char **declaration, char **scan);
