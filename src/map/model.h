/* The insides of maps, views and edits, shared by the files of this folder. */
#ifndef FELL_MAP_MODEL_H
#define FELL_MAP_MODEL_H

#include "map/store.h"

#include <fellmap/edit.h>
#include <fellmap/internal/attachment.h>

struct fell_view {
    const fell_map *map;
    const fell_edit *edit; /* NULL in the view of the committed map. */
    const fell_header *header;
};

struct fell_map {
    fell_store *store;
    fell_view view;
    fell_edit *edit;
    size_t palette_size; /* Later entries belong to the open edit. */
    bool quiet;          /* The last commit changed nothing. */
    fell_attachment attachment;
};

/* A chunk that an edit has touched, with the edit's version of it. */
typedef struct fell_dirty_chunk {
    fell_chunk_change change; /* `after` is the edit's to drop unless it equals `before`. */
    uint16_t *values;         /* While not NULL, these count instead of `after`. */
} fell_dirty_chunk;

struct fell_edit {
    fell_map *map;
    fell_view view;
    fell_step step; /* Its header is the edit's; its changes are filled in by the commit. */
    FELL_ARRAY(fell_dirty_chunk) dirty_chunks;
    fell_table dirty_numbers;  /* From a key to 1 + its index in `dirty_chunks`. */
    FELL_ARRAY(size_t) opened; /* Those that have had `values` since the last spill. */
    size_t location_names;     /* How many the store had before the edit. */
    fell_status spoiled;
};

/* Makes a map of the store if `status` is FELL_OK. Takes the store either way. */
fell_status fell_map_adopt(fell_store *store, fell_status status, fell_map **map, fell_error *err);

/* An edit's open chunk has no ref yet, and gives that of its last spill. */
fell_status fell_view_find(const fell_view *view, fell_chunk_key key, fell_chunk_ref *ref,
                           fell_error *err);
fell_status fell_view_read_chunk(const fell_view *view, fell_chunk_key key, fell_rect part,
                                 uint16_t *values, size_t stride, fell_error *err);
/* Fails if values that were read from a file are terrain that the palette lacks. */
fell_status fell_view_check_terrain(const fell_view *view, fell_plane plane, const uint16_t *values,
                                    size_t stride, fell_rect area, fell_error *err);

/* Brings the overviews up to date with the dirty chunks, which are all spilled. */
fell_status fell_edit_update_overviews(const fell_context *ctx, fell_edit *edit, fell_error *err);

/* NULL if the edit has not touched that chunk. */
fell_dirty_chunk *fell_dirty_chunks_find(const fell_edit *edit, fell_chunk_key key);

/* Gives a chunk's values to be changed in `part`. They are valid until the next call here. */
fell_status fell_dirty_chunks_open(fell_edit *edit, fell_chunk_key key, fell_rect part,
                                   uint16_t **values, fell_error *err);
/* Replaces a whole chunk. Takes `ref`, also on failure. */
fell_status fell_dirty_chunks_replace(fell_edit *edit, fell_chunk_key key, fell_chunk_ref ref,
                                      fell_error *err);
/* Hands all open chunks to the store. */
fell_status fell_dirty_chunks_spill(fell_edit *edit, fell_error *err);
/* Frees the dirty chunks, and drops their contents unless a commit has taken them. */
void fell_dirty_chunks_release(fell_edit *edit, bool committed);

/* Fails if the edit is spoiled, or if `area` of `plane` cannot be written. */
fell_status fell_edit_check_area(const fell_edit *edit, fell_plane plane, fell_rect area,
                                 fell_error *err);

#endif
