/*
 * What a game does with the core library. Each turn the player lays a stretch of road and pays for
 * the earthworks, and the game chooses the road's icons anew.
 */
#include <fellmap/fellmap.h>

#include <stdio.h>

enum {
    TILES = FELL_MIN_VERTEX_SIDE - 1,
    GROUND = 500, /* 50 m */
    ROW = 20,
    STRETCH = 4,
};

static const fell_terrain terrains[] = {
    {.id = "Grass",
     .graphic = FELL_GRAPHIC_LAND,
     .cut_rate = 1,
     .fill_rate = 1,
     .buildings = "road"},
    {.id = "Road",
     .graphic = FELL_GRAPHIC_RIVER,
     .cut_rate = 1,
     .fill_rate = 1,
     .buildings = "road"},
};

typedef struct game {
    fell_terrain_set *set;
    fell_map *map;
    int64_t money;
    fell_error err;
} game;

static bool start(game *g)
{
    const fell_map_desc desc = {.width = TILES, .height = TILES, .fill.terrain = "Grass"};
    fell_edit *edit;
    return fell_terrain_set_create(NULL, NULL, &g->set, &g->err) == FELL_OK &&
           fell_terrain_set_put(g->set, &terrains[0], &g->err) == FELL_OK &&
           fell_terrain_set_put(g->set, &terrains[1], &g->err) == FELL_OK &&
           fell_map_create(NULL, &desc, &g->map, &g->err) == FELL_OK &&
           fell_edit_begin(g->map, "new land", &edit, &g->err) == FELL_OK &&
           fell_edit_fill(edit, FELL_PLANE_HEIGHT, (fell_rect){0, 0, TILES + 1, TILES + 1}, GROUND,
                          &g->err) == FELL_OK &&
           fell_edit_commit(edit, &g->err) == FELL_OK;
}

/* The plan is an edit, so the embankment and the road on it are one step to undo. */
static fell_status build(game *g, int32_t x)
{
    const fell_order order = {.tool = FELL_TOOL_RAISE,
                              .area = {x, ROW, STRETCH + 1, 2},
                              .has_height = true,
                              .height = GROUND + 10,
                              .has_budget = true,
                              .budget = g->money,
                              .terrain = g->set};
    fell_edit *edit;
    fell_outcome outcome;
    fell_status status = fell_land_plan(NULL, g->map, &order, &edit, &outcome, &g->err);
    if (status != FELL_OK)
        return status;
    uint16_t road;
    status = fell_edit_intern(edit, &(fell_palette_entry){.terrain = "Road"}, &road, &g->err);
    if (status == FELL_OK)
        status = fell_edit_fill(edit, FELL_PLANE_TERRAIN, (fell_rect){x, ROW, STRETCH, 1}, road,
                                &g->err);
    if (status != FELL_OK) {
        fell_edit_abort(edit);
        return status;
    }
    status = fell_edit_commit(edit, &g->err);
    if (status == FELL_OK) {
        g->money -= outcome.price;
        printf("paid %.0f;", (double)outcome.price / FELL_MONEY);
    }
    return status;
}

static bool look(void *user, fell_point cell, fell_palette_entry *entry)
{
    const fell_view *view = fell_map_view(((game *)user)->map);
    uint16_t index;
    if (fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){cell.x, cell.y, 1, 1}, &index, 1,
                       NULL) != FELL_OK)
        return false;
    *entry = fell_view_palette_entry(view, index);
    return true;
}

/* A real game would copy that icon from its sheet to the screen. Terrains that stack need a
 * fell_tiler instead, which also gives the tiles beneath. */
static void draw_road(game *g, int32_t from, int32_t to)
{
    printf(" icons");
    for (int32_t x = from; x < to; x++) {
        const fell_surroundings around = {.cell = {x, ROW}, .look = look, .user = g};
        printf(" %d", fell_icon_choose(g->set, fell_terrain_set_find(g->set, "Road"), &around));
    }
    putchar('\n');
}

int main(void)
{
    game g = {.money = (int64_t)1200 * FELL_MONEY};
    if (start(&g))
        for (int32_t x = 10; build(&g, x) == FELL_OK; x += STRETCH)
            draw_road(&g, 10, x + STRETCH);
    printf("%s\n", g.err.message);
    fell_map_destroy(g.map);
    fell_terrain_set_destroy(g.set);
    return g.err.status != FELL_ERROR_REFUSED;
}
