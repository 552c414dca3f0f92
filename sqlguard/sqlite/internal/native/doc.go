// Package native holds what the SQLite engine needs of SQLite's C interface, and
// the driver does not offer: a budget for one statement's memory and temporary
// files, bounds on the functions that cannot be interrupted, and a reader of FTS5 tables.
//
// SQLite has one allocator for a process. This package wraps it, and meters only
// a thread that is inside [Run], so the host's own connections work as before.
package native
