#include "formats/tiled/frame.h"

#include <fellmap/internal/work.h>

#include <math.h>
#include <string.h>

static fell_rect bounds_of(const fell_tiled *tiled)
{
    if (!tiled->infinite || tiled->pieces->len == 0)
        return (fell_rect){0, 0, MAX(tiled->width, 1), MAX(tiled->height, 1)};
    fell_point low = {INT32_MAX, INT32_MAX};
    fell_point high = {INT32_MIN, INT32_MIN};
    for (guint i = 0; i < tiled->pieces->len; i++) {
        const fell_rect area = g_array_index(tiled->pieces, fell_tiled_piece, i).area;
        low = (fell_point){MIN(low.x, area.x), MIN(low.y, area.y)};
        high = (fell_point){MAX(high.x, area.x + area.width), MAX(high.y, area.y + area.height)};
    }
    return (fell_rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

fell_status fell_tiled_frame(const fell_tiled *tiled, fell_rect *frame, fell_error *err)
{
    const fell_rect bounds = *frame = bounds_of(tiled);
    int32_t *first = tiled->staggers_rows ? &frame->y : &frame->x;
    /* Our first column is a low one. */
    const bool grows = tiled->grid == FELL_GRID_HEX && (*first & 1) != tiled->staggers_odd;
    *first -= grows;
    *(tiled->staggers_rows ? &frame->height : &frame->width) += grows;
    if (MIN(frame->width, frame->height) < 1 || MAX(frame->width, frame->height) > FELL_MAX_SIDE)
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, tiled->source, tiled->offset,
                            "a map is 1 to %d cells a side, not %dx%d", FELL_MAX_SIDE, frame->width,
                            frame->height);

    if (bounds.x != 0 || bounds.y != 0)
        fell_tiled_warn(tiled, "the map is infinite: it now starts at Tiled's cell %d,%d", bounds.x,
                        bounds.y);
    if (tiled->staggers_rows)
        fell_tiled_warn(tiled, "the hexes lie in rows and fellmap's stand in columns, so the map "
                               "is transposed: x and y swap");
    if (grows)
        fell_tiled_warn(tiled, "added a column of Unexplored on the left, so that the same hexes "
                               "touch: fellmap's even columns are the low ones");
    return FELL_OK;
}

typedef struct spot {
    double x, y;
} spot;

static spot transposed_if(bool transposed, spot at)
{
    return transposed ? (spot){at.y, at.x} : at;
}

/* The hex with the nearest center, in columns. Tiled rounds the sizes down to even numbers. */
static spot hex_at(const fell_tiled *tiled, spot pixel)
{
    const spot size = transposed_if(tiled->staggers_rows, (spot){MAX(tiled->tile_width & ~1, 2),
                                                                 MAX(tiled->tile_height & ~1, 2)});
    const double step = trunc((size.x - tiled->hex_side) / 2) + tiled->hex_side;
    const double left = floor((pixel.x - size.x / 2) / step);
    spot best = {NAN, NAN};
    double min = INFINITY;
    for (int i = 0; i < 2; i++) {
        const double column = left + i;
        const double drop = (fmod(column, 2) != 0) == tiled->staggers_odd ? size.y / 2 : 0;
        const double row = floor((pixel.y - drop) / size.y);
        const double distance =
            hypot(column * step + size.x / 2 - pixel.x, (row + 0.5) * size.y + drop - pixel.y);
        if (distance < min) {
            min = distance;
            best = (spot){column, row};
        }
    }
    return best;
}

/* An object turns about its anchor, which is its top left corner unless it shows a tile. */
static spot center_of(const fell_tiled *tiled, const fell_tiled_object *object)
{
    const fell_tile_range *range = fell_tiled_range(tiled, object->gid);
    const double across = object->width * (0.5 - (range ? range->tileset->anchor_x : 0));
    const double down = object->height * (0.5 - (range ? range->tileset->anchor_y : 0));
    const double angle = object->degrees * G_PI / 180;
    return (spot){object->x + across * cos(angle) - down * sin(angle),
                  object->y + across * sin(angle) + down * cos(angle)};
}

static bool find_cell(const fell_tiled *tiled, fell_rect frame, spot pixel, fell_point *cell)
{
    const bool transposed = tiled->staggers_rows;
    spot at = tiled->grid == FELL_GRID_HEX
                  ? transposed_if(transposed, hex_at(tiled, transposed_if(transposed, pixel)))
                  : (spot){floor(pixel.x / tiled->tile_width), floor(pixel.y / tiled->tile_height)};
    at = (spot){at.x - frame.x, at.y - frame.y};
    if (!(at.x >= 0 && at.x < frame.width && at.y >= 0 && at.y < frame.height))
        return false;
    at = transposed_if(transposed, at);
    *cell = (fell_point){(int32_t)at.x, (int32_t)at.y};
    return true;
}

/* `uses` has every name in the file, with the last number that was given to it. */
static const char *claim_name(fell_tiled *tiled, GHashTable *uses, const char *name)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;
    const char *claimed = name;
    if (number > 1) {
        char numbered[FELL_MAX_NAME + 1];
        const char *stem =
            strlen(name) + 12 < sizeof numbered ? name : fell_tiled_make_id(tiled, name);
        number--;
        do
            g_snprintf(numbered, sizeof numbered, "%s_%u", stem, ++number);
        while (g_hash_table_contains(uses, numbered));
        claimed = g_string_chunk_insert(tiled->strings, numbered);
        g_hash_table_insert(uses, (void *)claimed, NULL);
        tiled->losses[FELL_LOSS_OBJECT_NAMES]++;
    }
    g_hash_table_insert(uses, (void *)name, GUINT_TO_POINTER(number));
    return claimed;
}

fell_status fell_tiled_place_objects(fell_tiled *tiled, fell_rect frame, fell_edit *edit,
                                     fell_error *err)
{
    const fell_tiled_object *objects = (const void *)tiled->objects->data;
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tiled->objects->len; i++)
        g_hash_table_insert(uses, (void *)objects[i].name, NULL);
    for (guint i = 0; i < tiled->objects->len; i++) {
        if (fell_context_canceled(tiled->ctx))
            return FELL_FAIL_CANCELED(err);
        fell_point cell;
        if (find_cell(tiled, frame, center_of(tiled, &objects[i]), &cell))
            FELL_TRY(
                fell_edit_set_location(edit, claim_name(tiled, uses, objects[i].name), &cell, err));
        else
            tiled->losses[FELL_LOSS_OUTSIDE_OBJECTS]++;
    }
    return FELL_OK;
}
