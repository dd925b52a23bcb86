/* <sqlite3.h>, loaded at its first call. See deferred.h. */
#ifndef FELL_IO_BASE_DEFERRED_SQLITE_H
#define FELL_IO_BASE_DEFERRED_SQLITE_H

#include "base/deferred.h"

#include <sqlite3.h>

#define sqlite3_bind_blob64 FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_bind_blob64)
#define sqlite3_bind_int64 FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_bind_int64)
#define sqlite3_busy_timeout FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_busy_timeout)
#define sqlite3_close FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_close)
#define sqlite3_column_blob FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_column_blob)
#define sqlite3_column_bytes FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_column_bytes)
#define sqlite3_column_int64 FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_column_int64)
#define sqlite3_db_config FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_db_config)
#define sqlite3_db_filename FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_db_filename)
#define sqlite3_deserialize FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_deserialize)
#define sqlite3_errmsg FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_errmsg)
#define sqlite3_exec FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_exec)
#define sqlite3_extended_errcode FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_extended_errcode)
#define sqlite3_file_control FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_file_control)
#define sqlite3_filename_journal FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_filename_journal)
#define sqlite3_finalize FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_finalize)
#define sqlite3_free FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_free)
#define sqlite3_get_autocommit FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_get_autocommit)
#define sqlite3_malloc64 FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_malloc64)
#define sqlite3_open_v2 FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_open_v2)
#define sqlite3_prepare_v2 FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_prepare_v2)
#define sqlite3_reset FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_reset)
#define sqlite3_serialize FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_serialize)
#define sqlite3_step FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_step)
#define sqlite3_system_errno FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_system_errno)
#define sqlite3_total_changes FELL_DEFERRED(FELL_SQLITE3_LIBRARY, sqlite3_total_changes)

#endif
