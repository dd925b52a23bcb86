#include "assets/wesnoth/graphics/terrain_graphics.h"

enum {
    /* If more than one in so many hexes is edited, starting afresh is quicker than revising. */
    FEW_HEXES = 32
};

static fell_status check_view(const fell_view *view, fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if (fell_view_grid(view) != FELL_GRID_HEX)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "Wesnoth's art is for hexes, not squares");
    if ((int64_t)all.width * all.height <= FELL_MAX_GRAPHICS_HEXES)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_LIMIT,
                   "a map of %dx%d is past the game style's limit of %d hexes", all.width,
                   all.height, FELL_MAX_GRAPHICS_HEXES);
    fell_error_hint(err, "use the color style");
    return FELL_ERROR_LIMIT;
}

static fell_status build(const fell_context *ctx, const fell_art *art, const fell_view *view,
                         fell_match_grid *grid, fell_error *err)
{
    FELL_TRY(check_view(view, err));
    const fell_status status = fell_match_grid_build(grid, ctx, &art->table, view, err);
    if (status != FELL_OK)
        fell_match_grid_release(grid);
    return status;
}

fell_status fell_terrain_graphics_create(const fell_context *ctx, const fell_art *art,
                                         const fell_view *view, fell_terrain_graphics **graphics,
                                         fell_error *err)
{
    *graphics = NULL;
    fell_terrain_graphics made = {.art = art};
    FELL_TRY(build(ctx, art, view, &made.grid, err));
    made.changes = g_array_new(FALSE, FALSE, sizeof(fell_point));
    *graphics = g_memdup2(&made, sizeof made);

    const fell_status status =
        art->is_played ? fell_stage_create(ctx, art, view, &(*graphics)->stage, err) : FELL_OK;
    if (status != FELL_OK)
        g_clear_pointer(graphics, fell_terrain_graphics_destroy);
    return status;
}

void fell_terrain_graphics_destroy(fell_terrain_graphics *graphics)
{
    if (!graphics)
        return;
    fell_match_grid_release(&graphics->grid);
    fell_stage_destroy(graphics->stage);
    g_array_unref(graphics->changes);
    g_free(graphics);
}

static uint32_t next_shown(const fell_match_grid *grid, uint32_t match)
{
    while (match && !grid->table->cells[fell_match_at(grid, match)->cell].shows)
        match = fell_match_at(grid, match)->next;
    return match;
}

static bool look_alike(const fell_match_grid *a, const fell_match_grid *b, uint32_t hex)
{
    uint32_t first = next_shown(a, a->lists[hex]);
    uint32_t second = next_shown(b, b->lists[hex]);
    while (first && second && fell_match_at(a, first)->cell == fell_match_at(b, second)->cell) {
        first = next_shown(a, fell_match_at(a, first)->next);
        second = next_shown(b, fell_match_at(b, second)->next);
    }
    return !first && !second;
}

/* `codes` are the view's in the old grid, or NULL if that has another size. */
static fell_status rebuild(fell_terrain_graphics *graphics, const fell_context *ctx,
                           const fell_view *view, const uint32_t *codes, GArray *changed,
                           fell_error *err)
{
    fell_match_grid fresh;
    FELL_TRY(build(ctx, graphics->art, view, &fresh, err));
    for (uint32_t hex = 0; hex < (uint32_t)fresh.width * (uint32_t)fresh.height; hex++)
        if (!codes || codes[hex] != graphics->grid.codes[hex] ||
            !look_alike(&graphics->grid, &fresh, hex))
            g_array_append_val(changed, hex);
    fell_match_grid_release(&graphics->grid);
    graphics->grid = fresh;
    return FELL_OK;
}

static fell_status follow(fell_terrain_graphics *graphics, const fell_context *ctx,
                          const fell_view *view, GArray *changed, fell_error *err)
{
    fell_match_grid *grid = &graphics->grid;
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if (all.width + 2 != grid->width || all.height + 2 != grid->height)
        return rebuild(graphics, ctx, view, NULL, changed, err);

    g_autofree uint32_t *codes = NULL;
    FELL_TRY(fell_match_grid_read(grid, view, &codes, err));

    int32_t edited = 0;
    for (int32_t hex = 0; hex < grid->width * grid->height; hex++)
        edited += codes[hex] != grid->codes[hex];
    if (edited > grid->width * grid->height / FEW_HEXES)
        return rebuild(graphics, ctx, view, codes, changed, err);
    fell_match_grid_revise(grid, g_steal_pointer(&codes), changed);
    return FELL_OK;
}

fell_status fell_terrain_graphics_update(const fell_context *ctx, fell_terrain_graphics *graphics,
                                         const fell_view *view, const fell_point **changes,
                                         size_t *count, fell_error *err)
{
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    *count = 0;
    FELL_TRY(follow(graphics, ctx, view, changed, err));

    const fell_match_grid *grid = &graphics->grid;
    g_array_set_size(graphics->changes, 0);
    for (size_t i = 0; i < changed->len; i++) {
        const fell_hex_pos pos = fell_match_grid_pos(grid, g_array_index(changed, uint32_t, i));
        const fell_point cell = {pos.x - 1, pos.half / 2 - 1};
        if (MIN(cell.x, cell.y) >= 0 && cell.x < grid->width - 2 && cell.y < grid->height - 2)
            g_array_append_val(graphics->changes, cell);
    }

    *changes = (const fell_point *)(void *)graphics->changes->data;
    *count = graphics->changes->len;
    return FELL_OK;
}
