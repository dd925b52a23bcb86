#include "map/selection.h"

#include <fellmap/internal/work.h>

enum {
    MAX_SIDE = 16384,
    BAND_ROWS = 64,
};

void selection_clear(selection *s)
{
    g_free(s->flags);
    *s = (selection){0};
}

static uint8_t *flag_at(const selection *s, fell_point cell)
{
    return s->flags + (size_t)(cell.y - s->bounds.y) * (size_t)s->bounds.width +
           (size_t)(cell.x - s->bounds.x);
}

static bool is_flagged(const void *s, fell_point cell)
{
    return *flag_at(s, cell);
}

fell_cell_set selection_cells(const selection *s)
{
    return (fell_cell_set){s->bounds, s->flags ? is_flagged : NULL, s};
}

fell_status selection_check_size(fell_rect area, fell_error *err)
{
    return (int64_t)area.width * area.height <= (int64_t)MAX_SIDE * MAX_SIDE
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_LIMIT, "this works on at most %dx%d cells", MAX_SIDE,
                           MAX_SIDE);
}

static selection blank(fell_rect bounds)
{
    return (selection){bounds, g_malloc0((size_t)bounds.width * (size_t)bounds.height)};
}

/* Keeps the cells whose flag is `kept`, in the least room. */
static void tighten(selection *s, uint8_t kept)
{
    fell_rect box = {0};
    const size_t width = (size_t)s->bounds.width;
    for (int32_t y = s->bounds.y; y < s->bounds.y + s->bounds.height; y++) {
        const uint8_t *row = flag_at(s, (fell_point){s->bounds.x, y});
        const uint8_t *first = memchr(row, kept, width);
        const uint8_t *last = row + width - 1;
        while (first && *last != kept)
            last--;
        if (first)
            box = fell_rect_union(box, (fell_rect){s->bounds.x + (int32_t)(first - row), y,
                                                   (int32_t)(last - first) + 1, 1});
    }

    const selection tight = blank(box);
    for (fell_point at = {0, box.y}; at.y < box.y + box.height; at.y++)
        for (at.x = box.x; at.x < box.x + box.width; at.x++)
            *flag_at(&tight, at) = *flag_at(s, at) == kept;
    selection_clear(s);
    *s = tight;
}

selection selection_of(fell_cell_set cells)
{
    const fell_rect box = cells.bounds;
    selection s = blank(box);
    for (fell_point at = {0, box.y}; at.y < box.y + box.height; at.y++)
        for (at.x = box.x; at.x < box.x + box.width; at.x++)
            *flag_at(&s, at) = fell_cell_set_has(&cells, at);
    tighten(&s, 1);
    return s;
}

static fell_status flag_alike(const fell_context *ctx, const fell_view *view, fell_point start,
                              const selection *s, fell_error *err)
{
    uint16_t wanted;
    FELL_TRY(
        fell_view_read(view, FELL_PLANE_TERRAIN, fell_rect_between(start, start), &wanted, 1, err));

    const size_t width = (size_t)s->bounds.width;
    g_autofree uint16_t *values = g_new(uint16_t, width * BAND_ROWS);
    for (int32_t y = 0; y < s->bounds.height; y += BAND_ROWS) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        const fell_rect band = {0, y, s->bounds.width, MIN(BAND_ROWS, s->bounds.height - y)};
        FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, band, values, width, err));
        uint8_t *flags = flag_at(s, (fell_point){0, y});
        for (size_t i = 0; i < width * (size_t)band.height; i++)
            flags[i] = values[i] == wanted;
    }
    return FELL_OK;
}

/* Turns the 1s that are joined to `start` into 2s, a wave at a time. */
static fell_status flag_joined(const fell_context *ctx, const cell_layout *l, fell_point start,
                               const selection *s, fell_error *err)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof start);
    g_array_append_val(queue, start);
    *flag_at(s, start) = 2;
    for (guint wave; (wave = queue->len) > 0; g_array_remove_range(queue, 0, wave)) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        for (guint i = 0; i < wave; i++) {
            for (int side = 0; side < layout_sides(l); side++) {
                const fell_point next =
                    layout_neighbor(l, g_array_index(queue, fell_point, i), side);
                if (!fell_rect_has_point(s->bounds, next) || *flag_at(s, next) != 1)
                    continue;
                *flag_at(s, next) = 2;
                g_array_append_val(queue, next);
            }
        }
    }
    return FELL_OK;
}

fell_status selection_of_alike(const fell_context *ctx, const fell_view *view, const cell_layout *l,
                               fell_point start, bool is_joined, selection *s, fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    FELL_TRY(selection_check_size(all, err));
    *s = blank(all);
    fell_status status = flag_alike(ctx, view, start, s, err);
    if (status == FELL_OK && is_joined)
        status = flag_joined(ctx, l, start, s, err);
    if (status == FELL_OK)
        tighten(s, is_joined ? 2 : 1);
    else
        selection_clear(s);
    return status;
}

static selection merged(const selection *s, const selection *other, selection_mode how,
                        fell_rect box)
{
    selection result = blank(box);
    const fell_cell_set ours = selection_cells(s);
    const fell_cell_set theirs = selection_cells(other);
    for (fell_point at = {0, box.y}; at.y < box.y + box.height; at.y++)
        for (at.x = box.x; at.x < box.x + box.width; at.x++)
            *flag_at(&result, at) =
                fell_cell_set_has(&theirs, at) ? how == SELECT_ALSO : fell_cell_set_has(&ours, at);
    tighten(&result, 1);
    return result;
}

fell_status selection_combine(selection *s, selection *other, selection_mode how, fell_error *err)
{
    const fell_rect box = fell_rect_union(s->bounds, other->bounds);
    const fell_status status = how == SELECT_INSTEAD ? FELL_OK : selection_check_size(box, err);
    if (status == FELL_OK) {
        const selection result = how == SELECT_INSTEAD ? *other : merged(s, other, how, box);
        other->flags = how == SELECT_INSTEAD ? NULL : other->flags;
        selection_clear(s);
        *s = result;
    }
    selection_clear(other);
    return status;
}
