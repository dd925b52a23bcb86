/* Opening world files. */
#include "formats/world/archive.h"

#include <fellmap/internal/history.h>

#include <string.h>

enum {
    MAX_CELLS_IN_MEMORY = 1 << 25
};

fell_status fell_map_create_spilling(const fell_context *ctx, const fell_map_desc *desc,
                                     fell_map **map, fell_error *err)
{
    if ((int64_t)desc->width * desc->height <= MAX_CELLS_IN_MEMORY)
        return fell_map_create(ctx, desc, map, err);
    fell_blobs *blobs;
    *map = NULL;
    FELL_TRY(fell_blobs_open(ctx, "", FELL_TEMPORARY_NAME, FELL_BLOBS_CREATE, &blobs, err));
    return fell_world_attach(ctx, blobs, desc, false, map, err);
}

fell_status fell_world_open(const fell_context *ctx, const char *path, fell_access access,
                            fell_map **map, fell_error *err)
{
    fell_blobs *blobs;
    *map = NULL;
    if (!*path || strcmp(path, "-") == 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a world is read from a file, not from standard input");
    FELL_TRY(fell_world_check_journal(ctx, path, err));
    FELL_TRY(fell_blobs_open(ctx, path, path,
                             access == FELL_ACCESS_WRITE ? FELL_BLOBS_WRITE : FELL_BLOBS_READ,
                             &blobs, err));
    const fell_status status = fell_world_attach(ctx, blobs, NULL, true, map, err);
    if (status != FELL_OK)
        fell_error_set_file(err, path);
    return status;
}
