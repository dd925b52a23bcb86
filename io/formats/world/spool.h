/* Working data of a world: what fits in memory, and the rest in a temporary file. */
#ifndef FELL_IO_FORMATS_WORLD_SPOOL_H
#define FELL_IO_FORMATS_WORLD_SPOOL_H

#include <fellmap/internal/archive.h>

/* Refs from here on are working data. */
#define FELL_FIRST_SCRATCH (UINT64_C(1) << 62)

/* Threads may share it, but none drops an entry that another reads. */
typedef struct fell_spool fell_spool;

fell_spool *fell_spool_create(void);
void fell_spool_destroy(fell_spool *spool);

fell_status fell_spool_add(fell_spool *spool, const void *data, size_t size, fell_chunk_ref *ref,
                           fell_error *err);
fell_status fell_spool_read(fell_spool *spool, fell_chunk_ref ref, void *data, size_t size,
                            fell_error *err);
void fell_spool_drop(fell_spool *spool, fell_chunk_ref ref);

#endif
