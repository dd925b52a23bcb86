#include "assets/wesnoth/scenario/board.h"

#include "assets/wesnoth/scenario/positions.h"

#include <fellmap/internal/rect.h>
#include <fellmap/paint.h>

#include <string.h>

static size_t area_of(const fell_wml_board *board)
{
    return (size_t)board->bounds.width * (size_t)board->bounds.height;
}

static size_t index_of(const fell_wml_board *board, fell_point cell)
{
    return (size_t)cell.y * (size_t)board->bounds.width + (size_t)cell.x;
}

static fell_point cell_at(const fell_wml_board *board, size_t index)
{
    const size_t width = (size_t)board->bounds.width;
    return (fell_point){(int32_t)(index % width), (int32_t)(index / width)};
}

fell_status fell_wml_board_read(const fell_view *view, const fell_terrain_set *terrain,
                                fell_wml_board *board, fell_error *err)
{
    *board = (fell_wml_board){view, terrain, fell_view_bounds(view, FELL_PLANE_TERRAIN),
                              fell_view_playable(view), NULL};
    board->cells = g_new(uint16_t, area_of(board));
    return fell_view_read(view, FELL_PLANE_TERRAIN, board->bounds, board->cells,
                          (size_t)board->bounds.width, err);
}

void fell_wml_board_release(fell_wml_board *board)
{
    g_clear_pointer(&board->cells, g_free);
}

fell_palette_entry fell_wml_board_entry(const fell_wml_board *board, fell_point cell)
{
    return fell_view_palette_entry(board->view, board->cells[index_of(board, cell)]);
}

bool fell_wml_board_is_village(const fell_wml_board *board, fell_point cell)
{
    const fell_palette_entry entry = fell_wml_board_entry(board, cell);
    return fell_terrain_set_describe(board->terrain, &entry).traits & FELL_TRAIT_VILLAGE;
}

const fell_point *fell_wml_board_location(const fell_wml_board *board, const char *name)
{
    size_t count;
    for (const fell_location *at = fell_view_locations(board->view, &count); count > 0;
         count--, at++)
        if (strcmp(at->name, name) == 0)
            return &at->cell;
    return NULL;
}

typedef struct picker {
    const fell_wml_board *board;
    const fell_tree *tree;
    GHashTable *starts;
} picker;

/* The hex that a filter names without numbers, or NULL. */
static const fell_point *find_named(const picker *p, const fell_tag *filter)
{
    const char *x = fell_tag_text(filter, "x");
    if (*x != '$' || !g_str_has_suffix(x, ".x"))
        return fell_wml_board_location(p->board, fell_tag_text(filter, "location_id"));
    g_autofree char *name = g_strndup(x + 1, strlen(x) - strlen("$.x"));
    return g_hash_table_lookup(p->starts, name);
}

/* Of fell_rect, inside the bounds. */
static GArray *list_areas(const picker *p, const fell_tag *filter)
{
    const fell_rect bounds = p->board->bounds;
    GArray *areas = g_array_new(FALSE, FALSE, sizeof(fell_rect));
    g_autoptr(GArray) patches =
        fell_patches_parse(p->tree, fell_tag_find(filter, "x"), fell_tag_find(filter, "y"));
    const fell_point *named = find_named(p, filter);
    if (named)
        g_array_append_val(areas, ((fell_rect){named->x, named->y, 1, 1}));
    else if (patches->len == 0 && !fell_tag_find(filter, "location_id"))
        g_array_append_val(areas, bounds);

    for (guint i = 0; !named && i < patches->len; i++) {
        fell_rect rect;
        if (!fell_patch_rect(&g_array_index(patches, fell_wml_patch, i), bounds, &rect))
            continue;
        rect = fell_rect_intersection(rect, bounds);
        g_array_append_val(areas, rect);
    }
    return areas;
}

static bool is_understood(const fell_tag *filter)
{
    static const char *const keys[] = {"find_in", "owner_side",  "area",
                                       "formula", "time_of_day", "time_of_day_id"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (fell_tag_find(filter, keys[i]))
            return false;
    for (const fell_tag *tag = filter->first_child; tag; tag = tag->next)
        if (g_str_has_prefix(tag->name, "filter"))
            return false;
    return true;
}

/* The hexes that fit a filter's own keys, perhaps more than once. */
static GArray *pick_by_keys(const picker *p, const fell_tag *filter)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(fell_point));
    fell_pattern *pattern = NULL;
    const char *terrain = fell_tag_text(filter, "terrain");
    if (!is_understood(filter) ||
        (*terrain && fell_pattern_parse(NULL, terrain, false, &pattern, NULL) != FELL_OK))
        return cells;

    g_autoptr(GArray) areas = list_areas(p, filter);
    for (guint i = 0; i < areas->len && cells->len < 4 * area_of(p->board); i++) {
        const fell_rect area = g_array_index(areas, fell_rect, i);
        for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++) {
            for (at.x = area.x; at.x < area.x + area.width; at.x++) {
                const fell_palette_entry entry = fell_wml_board_entry(p->board, at);
                if (!pattern || fell_pattern_matches(pattern, &entry))
                    g_array_append_val(cells, at);
            }
        }
    }
    fell_pattern_destroy(pattern);
    return cells;
}

/* Breadth first, ring by ring. */
static void spread(const fell_wml_board *board, int64_t radius, bool *marks)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(fell_point));
    for (size_t i = 0; radius > 0 && i < area_of(board); i++) {
        const fell_point cell = cell_at(board, i);
        if (marks[i])
            g_array_append_val(queue, cell);
    }

    for (guint done = 0; radius-- > 0 && done < queue->len;) {
        for (const guint ring = queue->len; done < ring; done++) {
            for (int side = 0; side < fell_grid_sides(FELL_GRID_HEX); side++) {
                const fell_point next =
                    fell_grid_neighbor(FELL_GRID_HEX, g_array_index(queue, fell_point, done), side);
                if (!fell_rect_has_point(board->bounds, next) || marks[index_of(board, next)])
                    continue;
                marks[index_of(board, next)] = true;
                g_array_append_val(queue, next);
            }
        }
    }
}

/* One for each hex. Free them with g_free. */
static bool *mark(const picker *p, const fell_tag *filter)
{
    bool *marks = g_new0(bool, area_of(p->board));
    g_autoptr(GArray) cells = pick_by_keys(p, filter);
    for (guint i = 0; i < cells->len; i++)
        marks[index_of(p->board, g_array_index(cells, fell_point, i))] = true;

    for (const fell_tag *tag = filter->first_child; tag; tag = tag->next) {
        const bool is_or = fell_tag_is(tag, "or");
        const bool is_not = fell_tag_is(tag, "not");
        if (!is_or && !is_not && !fell_tag_is(tag, "and"))
            continue;
        g_autofree bool *other = mark(p, tag);
        for (size_t i = 0; i < area_of(p->board); i++)
            marks[i] = is_or ? marks[i] || other[i] : marks[i] && other[i] != is_not;
    }

    spread(p->board, g_ascii_strtoll(fell_tag_text(filter, "radius"), NULL, 10), marks);
    return marks;
}

GArray *fell_wml_board_pick(const fell_wml_board *board, const fell_tree *tree,
                            const fell_tag *filter, GHashTable *starts)
{
    const picker p = {board, tree, starts};
    if (!filter->first_child && !fell_tag_find(filter, "radius"))
        return pick_by_keys(&p, filter);

    g_autofree bool *marks = mark(&p, filter);
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(fell_point));
    for (size_t i = 0; i < area_of(board); i++) {
        const fell_point cell = cell_at(board, i);
        if (marks[i])
            g_array_append_val(cells, cell);
    }
    return cells;
}
