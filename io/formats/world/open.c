/* Opening and writing world files. */
#include "formats/world/archive.h"
#include "formats/world/world.h"

#include <fellmap/internal/history.h>

#include <glib/gstdio.h>
#include <string.h>

enum {
    MOST_CELLS_IN_MEMORY = 1 << 25
};

fell_status fell_map_create_roomy(const fell_context *ctx, const fell_map_desc *desc,
                                  fell_map **map, fell_error *err)
{
    if ((int64_t)desc->width * desc->height <= MOST_CELLS_IN_MEMORY)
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
    FELL_TRY(fell_blobs_open(ctx, path, path,
                             access == FELL_ACCESS_WRITE ? FELL_BLOBS_WRITE : FELL_BLOBS_READ,
                             &blobs, err));
    const fell_status status = fell_world_attach(ctx, blobs, NULL, true, map, err);
    if (status != FELL_OK)
        fell_error_set_file(err, path);
    return status;
}

fell_status fell_world_read(fell_reading *reading, fell_error *err)
{
    FELL_TRY(fell_world_open(reading->ctx, reading->path, reading->access, &reading->map, err));
    return fell_world_terrain(reading->ctx, fell_map_view(reading->map), false,
                              &reading->own_terrain, err);
}

static fell_status fill(const fell_writing *writing, fell_map *map, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, NULL, &edit, err));
    FELL_TRY(fell_edit_copy(writing->ctx, edit, writing->view, err));
    if (writing->options->picture.terrain)
        FELL_TRY(fell_world_set_terrain(edit, writing->options->picture.terrain, err));
    /* Without a step, new palette entries would not be saved. */
    FELL_TRY(
        fell_edit_set_record(edit, FELL_RECORD_MAKER, FELL_VERSION, strlen(FELL_VERSION), err));
    FELL_TRY(fell_edit_commit_in(writing->ctx, edit, err));
    return fell_map_clear_history(map, err);
}

static fell_status write_new(const fell_writing *writing, fell_error *err)
{
    const fell_view *view = writing->view;
    const fell_rect cells = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_map_desc desc = {fell_view_grid(view), cells.width, cells.height,
                                fell_view_border(view), .fill = fell_view_palette_entry(view, 0)};
    fell_blobs *blobs;
    fell_map *map;
    FELL_TRY(fell_blobs_open(writing->ctx, writing->output->temporary, writing->path,
                             FELL_BLOBS_CREATE, &blobs, err));
    FELL_TRY(fell_world_attach(writing->ctx, blobs, &desc, true, &map, err));
    const fell_status status = fill(writing, map, err);
    fell_map_destroy(map);
    return status;
}

/* Without an `original` to copy, it writes the view. */
static fell_status replace_world(const fell_writing *writing, fell_blobs *original, fell_error *err)
{
    fell_output *output = writing->output;
    if (!output->temporary)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a world is written to a file, not to a stream");
    /* This keeps writers off the old world, and rolls back what a crash left of one. */
    fell_blobs *old = NULL;
    fell_status status = output->replaces
                             ? fell_blobs_open(writing->ctx, writing->path, writing->path,
                                               FELL_BLOBS_WRITE, &old, err)
                             : FELL_OK;
    if (status == FELL_OK || status == FELL_ERROR_INPUT)
        status = original ? fell_blobs_copy_file(writing->ctx, original, output, err)
                          : write_new(writing, err);
    /* SQLite would apply another file's journal to the new one. */
    g_autofree char *journal = g_strconcat(output->target, "-journal", NULL);
    if (status == FELL_OK)
        g_unlink(journal);
    status = fell_output_close(output, status, err);
    fell_blobs_close(old);
    return status;
}

fell_status fell_world_write(const fell_writing *writing, fell_error *err)
{
    return replace_world(writing, NULL, err);
}

fell_status fell_world_clone(const fell_context *ctx, const fell_map *map, const char *path,
                             fell_error *err)
{
    fell_output output;
    FELL_TRY(fell_output_open(&output, path, err));
    const fell_world *world = fell_map_archive(map);
    const fell_writing writing = {.ctx = ctx,
                                  .view = fell_map_view(map),
                                  .path = path,
                                  .options = &(fell_save_options){0},
                                  .output = &output};
    return fell_output_close(&output, replace_world(&writing, world->blobs, err), err);
}
