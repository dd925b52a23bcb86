#include "analyze/board.h"

#include "terrain/list.h"

/* A database has no key for these traits, so its themes stand for them. */
static unsigned traits_by_theme(const fell_terrain *terrain)
{
    const char *themes = terrain ? terrain->themes : "";
    return (fell_list_has(themes, "village") ? FELL_TRAIT_VILLAGE : 0U) |
           (fell_list_has(themes, "keep") ? FELL_TRAIT_KEEP : 0U) |
           (fell_list_has(themes, "castle") ? FELL_TRAIT_CASTLE : 0U);
}

fell_status fell_board_read(const fell_context *ctx, const fell_view *view,
                            const fell_terrain_set *terrain, fell_board *board, fell_error *err)
{
    *board = (fell_board){.playable = fell_view_playable(view), .terrain = terrain};
    board->locations = fell_view_locations(view, &board->location_count);
    FELL_TRY(fell_terrain_copy_read(ctx, view, &board->map, err));
    board->cell_count = (size_t)board->map.bounds.width * (size_t)board->map.bounds.height;
    board->grounds =
        fell_alloc(&board->map.allocator, fell_view_palette_size(view), sizeof(fell_board_terrain));
    if (!board->grounds)
        return FELL_FAIL_MEMORY(err);

    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        board->grounds[i] = (fell_board_terrain){
            terrain ? fell_terrain_set_look_up(terrain, &entry) : (fell_terrain_facts){0}, {1, 0}};
        fell_terrain_facts *facts = &board->grounds[i].facts;
        if (fell_terrain_set_has_costs(terrain))
            facts->traits |= traits_by_theme(facts->base) | traits_by_theme(facts->overlay);
    }
    return FELL_OK;
}

void fell_board_release(fell_board *board)
{
    fell_free(&board->map.allocator, board->grounds);
    fell_terrain_copy_release(&board->map);
}

bool fell_board_spread(const fell_board *board, fell_point start,
                       bool (*accepts)(const fell_board_terrain *ground), uint8_t *marks,
                       uint8_t mark, int32_t *count)
{
    const fell_terrain_copy *map = &board->map;
    const int sides = fell_grid_sides(map->grid);
    fell_point steps[2][6]; /* From an even column, and from an odd one. */
    for (int i = 0; i < 2 * sides; i++) {
        steps[i % 2][i / 2] = fell_grid_neighbor(map->grid, (fell_point){i % 2, 0}, i / 2);
        steps[i % 2][i / 2].x -= i % 2;
    }

    const fell_rect area = board->playable;
    const ptrdiff_t width = map->bounds.width;
    FELL_ARRAY(fell_point) open = {0};

    bool has_room;
    marks[fell_cell_index(map, start)] = mark;
    for (fell_point cell = start;
         (has_room = open.count + 6 <= open.capacity || FELL_RESERVE(&map->allocator, &open, 6));
         cell = open.items[--open.count]) {
        const size_t here = fell_cell_index(map, cell);
        const bool is_inner = fell_rect_has_point(
            (fell_rect){area.x + 1, area.y + 1, area.width - 2, area.height - 2}, cell);
        for (const fell_point *step = steps[cell.x & 1]; step < steps[cell.x & 1] + sides; step++) {
            const fell_point next = {cell.x + step->x, cell.y + step->y};
            const size_t there = here + (size_t)(step->y * width + step->x);
            if ((is_inner || fell_rect_has_point(area, next)) && marks[there] < mark &&
                accepts(&board->grounds[map->values[there]])) {
                marks[there] = mark;
                open.items[open.count++] = next;
                *count += *count < INT32_MAX;
            }
        }
        if (open.count == 0)
            break;
    }
    fell_free(&map->allocator, open.items);
    return has_room;
}
