/* Working data of a world: what fits in memory, and the rest in a temporary file. */
#ifndef FELL_IO_FORMATS_WORLD_SPILL_FILE_H
#define FELL_IO_FORMATS_WORLD_SPILL_FILE_H

#include <fellmap/internal/archive.h>

/* Refs from here on are working data. */
#define FELL_FIRST_SCRATCH (UINT64_C(1) << 62)

/* Threads may share it, but none drops an entry that another reads. */
typedef struct fell_spill_file fell_spill_file;

fell_spill_file *fell_spill_file_create(void);
void fell_spill_file_destroy(fell_spill_file *spill);

fell_status fell_spill_file_add(fell_spill_file *spill, const void *data, size_t size,
                                fell_chunk_ref *ref, fell_error *err);
fell_status fell_spill_file_read(fell_spill_file *spill, fell_chunk_ref ref, void *data,
                                 size_t size, fell_error *err);
void fell_spill_file_drop(fell_spill_file *spill, fell_chunk_ref ref);

#endif
