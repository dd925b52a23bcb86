#include "assets/wesnoth/graphics/scenery.h"

enum {
    /* If more than one in so many hexes is edited, starting afresh is quicker than revising. */
    FEW_HEXES = 32
};

static fell_status check_view(const fell_view *view, fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if (fell_view_grid(view) != FELL_GRID_HEX)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "Wesnoth's art is for hexes, not squares");
    if ((int64_t)all.width * all.height <= FELL_MAX_SCENERY_HEXES)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_LIMIT,
                   "a map of %dx%d is past the game style's limit of %d hexes", all.width,
                   all.height, FELL_MAX_SCENERY_HEXES);
    fell_error_hint(err, "use the color style");
    return FELL_ERROR_LIMIT;
}

static fell_status build(const fell_context *ctx, const fell_art *art, const fell_view *view,
                         fell_field *field, fell_error *err)
{
    FELL_TRY(check_view(view, err));
    const fell_status status = fell_field_build(field, ctx, &art->book, view, err);
    if (status != FELL_OK)
        fell_field_release(field);
    return status;
}

fell_status fell_scenery_create(const fell_context *ctx, const fell_art *art, const fell_view *view,
                                fell_scenery **scenery, fell_error *err)
{
    *scenery = NULL;
    fell_scenery made = {.art = art};
    FELL_TRY(build(ctx, art, view, &made.field, err));
    made.changes = g_array_new(FALSE, FALSE, sizeof(fell_point));
    *scenery = g_memdup2(&made, sizeof made);
    return FELL_OK;
}

void fell_scenery_destroy(fell_scenery *scenery)
{
    if (!scenery)
        return;
    fell_field_release(&scenery->field);
    g_array_unref(scenery->changes);
    g_free(scenery);
}

static uint32_t next_shown(const fell_field *field, uint32_t note)
{
    while (note && !field->book->cells[fell_field_note(field, note)->cell].shows)
        note = fell_field_note(field, note)->next;
    return note;
}

static bool look_alike(const fell_field *a, const fell_field *b, uint32_t hex)
{
    uint32_t first = next_shown(a, a->lists[hex]);
    uint32_t second = next_shown(b, b->lists[hex]);
    while (first && second && fell_field_note(a, first)->cell == fell_field_note(b, second)->cell) {
        first = next_shown(a, fell_field_note(a, first)->next);
        second = next_shown(b, fell_field_note(b, second)->next);
    }
    return !first && !second;
}

/* `codes` are the view's in the old field, or NULL if that has another size. */
static fell_status rebuild(fell_scenery *scenery, const fell_context *ctx, const fell_view *view,
                           const uint32_t *codes, GArray *changed, fell_error *err)
{
    fell_field fresh;
    FELL_TRY(build(ctx, scenery->art, view, &fresh, err));
    for (uint32_t hex = 0; hex < (uint32_t)fresh.width * (uint32_t)fresh.height; hex++)
        if (!codes || codes[hex] != scenery->field.codes[hex] ||
            !look_alike(&scenery->field, &fresh, hex))
            g_array_append_val(changed, hex);
    fell_field_release(&scenery->field);
    scenery->field = fresh;
    return FELL_OK;
}

static fell_status follow(fell_scenery *scenery, const fell_context *ctx, const fell_view *view,
                          GArray *changed, fell_error *err)
{
    fell_field *field = &scenery->field;
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if (all.width + 2 != field->width || all.height + 2 != field->height)
        return rebuild(scenery, ctx, view, NULL, changed, err);
    g_autofree uint32_t *codes = NULL;
    FELL_TRY(fell_field_read(field, view, &codes, err));
    int32_t edited = 0;
    for (int32_t hex = 0; hex < field->width * field->height; hex++)
        edited += codes[hex] != field->codes[hex];
    if (edited > field->width * field->height / FEW_HEXES)
        return rebuild(scenery, ctx, view, codes, changed, err);
    fell_field_revise(field, g_steal_pointer(&codes), changed);
    return FELL_OK;
}

fell_status fell_scenery_update(const fell_context *ctx, fell_scenery *scenery,
                                const fell_view *view, const fell_point **changes, size_t *count,
                                fell_error *err)
{
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    *count = 0;
    FELL_TRY(follow(scenery, ctx, view, changed, err));
    const fell_field *field = &scenery->field;
    g_array_set_size(scenery->changes, 0);
    for (size_t i = 0; i < changed->len; i++) {
        const fell_spot spot = fell_field_spot(field, g_array_index(changed, uint32_t, i));
        const fell_point cell = {spot.x - 1, spot.half / 2 - 1};
        if (MIN(cell.x, cell.y) >= 0 && cell.x < field->width - 2 && cell.y < field->height - 2)
            g_array_append_val(scenery->changes, cell);
    }
    *changes = (const fell_point *)(void *)scenery->changes->data;
    *count = scenery->changes->len;
    return FELL_OK;
}
