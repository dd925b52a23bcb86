/* A world file as a format: reading it whole, and writing a new one. */
#include "format.h"

#include "formats/world/archive.h"
#include "formats/world/routes.h"

#include <fellmap/internal/attachment.h>
#include <fellmap/internal/history.h>

#include <glib/gstdio.h>
#include <string.h>

static fell_confidence sniff(const fell_sniffing *sniffing)
{
    return strcmp(sniffing->source->text, "SQLite format 3") == 0 ? FELL_CONFIDENCE_CERTAIN
                                                                  : FELL_CONFIDENCE_NONE;
}

static fell_status open_in_memory(fell_reading *reading, fell_error *err)
{
    fell_blobs *blobs;
    FELL_TRY(fell_blobs_open_memory(reading->source, &blobs, err));
    return fell_world_attach(reading->ctx, blobs, NULL, true, &reading->map, err);
}

static fell_status read_world(fell_reading *reading, fell_error *err)
{
    FELL_TRY(reading->source->text ? open_in_memory(reading, err)
                                   : fell_world_open(reading->ctx, reading->path, reading->access,
                                                     &reading->map, err));
    FELL_TRY(fell_world_terrain(reading->ctx, fell_map_view(reading->map), false,
                                &reading->origin->terrain, err));
    return reading->is_checked ? fell_world_verify(reading->ctx, reading->map, err) : FELL_OK;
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
    const fell_map_desc desc = {.grid = fell_view_grid(view),
                                .width = cells.width,
                                .height = cells.height,
                                .border = fell_view_border(view),
                                .fill = fell_view_palette_entry(view, 0)};
    const char *file = writing->output->staged.path;
    fell_blobs *blobs;
    fell_map *map;
    FELL_TRY(fell_blobs_open(writing->ctx, file ? file : "", writing->path, FELL_BLOBS_CREATE,
                             &blobs, err));
    FELL_TRY(fell_world_attach(writing->ctx, blobs, &desc, true, &map, err));

    fell_status status = fill(writing, map, err);
    if (status == FELL_OK && !file)
        status = fell_blobs_serialize(blobs, writing->output, err);
    fell_map_destroy(map);
    return status;
}

/*
 * Copies `original`, or without one writes the view. Closes a file itself, while it still keeps
 * writers off the old world.
 */
static fell_status replace_world(const fell_writing *writing, fell_blobs *original, fell_error *err)
{
    fell_output *output = writing->output;
    if (fell_output_is_stream(output))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a world is written to a file, not to a stream");

    /* This keeps writers off the old world, and rolls back what a crash left of one. */
    if (output->replaces)
        FELL_TRY(fell_world_check_journal(writing->ctx, writing->path, err));
    fell_blobs *old = NULL;
    fell_status status = output->replaces
                             ? fell_blobs_open(writing->ctx, writing->path, writing->path,
                                               FELL_BLOBS_WRITE, &old, err)
                             : FELL_OK;
    if (status == FELL_OK || status == FELL_ERROR_INPUT)
        status = original ? fell_blobs_copy_file(writing->ctx, original, output, err)
                          : write_new(writing, err);

    /* SQLite would apply another file's journal to the new one. */
    g_autofree char *journal =
        output->staged.path ? g_strconcat(output->staged.target, "-journal", NULL) : NULL;
    if (status == FELL_OK && journal)
        g_unlink(journal);
    status = fell_output_close(output, status, err);
    fell_blobs_close(old);
    return status;
}

static fell_status write_world(const fell_writing *writing, fell_error *err)
{
    return replace_world(writing, NULL, err);
}

static fell_status rewrite_world(const fell_writing *writing, fell_error *err)
{
    if (!writing->options->keeps_history)
        return write_world(writing, err);

    const fell_map *map = fell_view_map(writing->view);
    const fell_world *world = fell_map_is_world(map) ? fell_map_archive(map) : NULL;
    if (!world || writing->view != fell_map_view(map) || !fell_blobs_are_in_file(world->blobs))
        return FELL_FAIL(
            err, FELL_ERROR_ARGUMENT,
            "a history is kept only if all changes are in the world's file; open it for writing");
    return replace_world(writing, world->blobs, err);
}

const fell_format fell_format_world = {
    .name = "fell",
    .title = "fellmap world",
    .suffixes = {".fell"},
    .capabilities = FELL_HOLDS_TERRAIN | FELL_HOLDS_HEIGHTS | FELL_HOLDS_BACKGROUNDS |
                    FELL_HOLDS_TERRAIN_SET | FELL_HOLDS_HISTORY,
    .max_bytes = FELL_MAX_VERBOSE_TEXT,
    .streams = true,
    .sniff = sniff,
    .read = read_world,
    .write = write_world,
    .rewrite = rewrite_world,
    .placements = fell_world_list_routes,
};
