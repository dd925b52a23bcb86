/* A world in the core's packed form, which a game reads without this library. */
#include "format.h"

#include "formats/world/routes.h"

#include <fellmap/icons.h>
#include <fellmap/internal/blocks.h>
#include <fellmap/land.h>
#include <fellmap/pack.h>
#include <fellmap/world.h>

#include <string.h>

static fell_confidence sniff(const fell_sniffing *sniffing)
{
    return g_str_has_prefix(sniffing->source->text, FELL_PACKED_MAP_SIGNATURE)
               ? FELL_CONFIDENCE_CERTAIN
               : FELL_CONFIDENCE_NONE;
}

/* As in a world, so that the set follows the map through edits and into other files. */
static fell_status record_set(fell_reading *reading, const fell_terrain_set *set, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(reading->map, NULL, &edit, err));
    FELL_TRY(fell_world_set_terrain(edit, set, err));
    FELL_TRY(fell_edit_commit(edit, err));
    FELL_TRY(fell_map_clear_history(reading->map, err));
    return fell_world_terrain(reading->ctx, fell_map_view(reading->map), false,
                              &reading->origin->terrain, err);
}

static bool is_too_steep(const uint16_t *north, const uint16_t *south)
{
    return MAX(MAX(north[0], north[1]), MAX(south[0], south[1])) -
               MIN(MIN(north[0], north[1]), MIN(south[0], south[1])) >
           FELL_MAX_STEP;
}

/* A game may write any heights, but landscaping counts on the slope rule. */
static fell_status warn_of_cliffs(const fell_reading *reading, fell_error *err)
{
    const fell_view *view = fell_map_view(reading->map);
    const fell_rect tiles = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const size_t stride = (size_t)tiles.width + 1;
    g_autofree uint16_t *rows = g_new(uint16_t, 2 * stride);
    for (int32_t y = 0; y < tiles.height; y++) {
        FELL_TRY(fell_view_read(view, FELL_PLANE_HEIGHT, (fell_rect){0, y, tiles.width + 1, 2},
                                rows, stride, err));
        int32_t x = 0;
        while (x < tiles.width && !is_too_steep(rows + x, rows + stride + x))
            x++;
        if (x == tiles.width)
            continue;

        fell_error warning;
        fell_error_set(&warning, FELL_OK,
                       "tile %d,%d breaks the slope rule, so landscaping may move far more land "
                       "than was asked for",
                       x, y);
        fell_error_hint(&warning, "a program that writes heights calls fell_land_repair on them");
        fell_error_set_file(&warning, reading->source->name);
        fell_context_warn(reading->ctx, &warning);
        break;
    }
    return FELL_OK;
}

static fell_status read_packed(fell_reading *reading, fell_error *err)
{
    const fell_source *source = reading->source;
    g_autoptr(fell_terrain_set) set = NULL;
    fell_status status =
        fell_map_unpack(reading->ctx, source->text, source->size, &reading->map, &set, err);
    if (status == FELL_OK && set)
        status = record_set(reading, set, err);
    if (status == FELL_OK && fell_view_has_plane(fell_map_view(reading->map), FELL_PLANE_HEIGHT))
        status = warn_of_cliffs(reading, err);
    if (status != FELL_OK)
        fell_error_set_file(err, source->name);
    return status;
}

/* The built-in art is left out. */
static fell_status read_recorded_set(const fell_writing *writing, fell_terrain_set **set,
                                     fell_error *err)
{
    return fell_world_terrain(writing->ctx, writing->view,
                              fell_view_has_record(writing->view, FELL_RECORD_SHEETS), set, err);
}

/* A set that is only named to edit by must not cost the file its own terrains or their art. */
static fell_status check_new_set(const fell_writing *writing, const fell_terrain_set *set,
                                 fell_error *err)
{
    g_autoptr(fell_terrain_set) own = NULL;
    if (!writing->is_over_origin || writing->options->replacing == FELL_REPLACE_ANY)
        return FELL_OK;
    FELL_TRY(read_recorded_set(writing, &own, err));
    if (!own)
        return FELL_OK;

    size_t count;
    const fell_grid grid = fell_view_grid(writing->view);
    for (const fell_terrain *at = fell_terrain_set_list(own, &count); count > 0; count--, at++) {
        const fell_terrain *same = fell_terrain_set_find(set, at->id);
        if (!same ||
            (fell_terrain_set_sheet(own, at, grid) && !fell_terrain_set_sheet(set, same, grid)))
            return fell_refuse_to_replace(
                writing->path, err, "it would lose its own terrain set, for one without %s'%s'",
                same ? "the art of " : "", at->id);
    }
    return FELL_OK;
}

static fell_status write_packed(const fell_writing *writing, fell_error *err)
{
    const fell_view *view = writing->view;
    const fell_terrain_set *set = writing->options->picture.terrain;
    g_autoptr(fell_terrain_set) recorded = NULL;
    FELL_TRY(set ? check_new_set(writing, set, err) : read_recorded_set(writing, &recorded, err));

    fell_packed packed;
    fell_status status = fell_view_pack(writing->ctx, view, set ? set : recorded, &packed, err);
    if (status == FELL_OK)
        status = fell_output_write(writing->output, packed.bytes, packed.size, err);
    fell_packed_release(&packed);
    return status;
}

const fell_format fell_format_packed = {
    .name = "fmap",
    .title = "fellmap packed map",
    .suffixes = {".fmap"},
    .capabilities =
        FELL_HOLDS_TERRAIN | FELL_HOLDS_HEIGHTS | FELL_HOLDS_BACKGROUNDS | FELL_HOLDS_TERRAIN_SET,
    .max_bytes = FELL_MAX_VERBOSE_TEXT,
    .max_cells = FELL_MAX_PACKED_CELLS,
    .sniff = sniff,
    .read = read_packed,
    .write = write_packed,
    .placements = fell_world_list_routes,
};
