/* Chunks as blobs, behind a bounded cache that threads may share. */
#ifndef FELL_IO_FORMATS_WORLD_CHUNKS_H
#define FELL_IO_FORMATS_WORLD_CHUNKS_H

#include "formats/world/blobs.h"

#include <fellmap/internal/archive.h>

typedef struct fell_chunks fell_chunks;

fell_chunks *fell_chunks_create(fell_blobs *blobs);
void fell_chunks_destroy(fell_chunks *chunks);

fell_status fell_chunks_write(fell_chunks *chunks, fell_chunk_ref ref, fell_plane plane,
                              const uint16_t *values, fell_error *err);
/* A ref must always mean the same values. */
fell_status fell_chunks_read(fell_chunks *chunks, fell_chunk_ref ref, fell_rect part,
                             uint16_t *values, size_t stride, fell_error *err);

#endif
