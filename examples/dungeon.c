/*
 * A small game on the core library alone. It generates a cave, walks a miner from one end to the
 * other, digs where rock is in the way, draws the tiles, and saves and loads the game.
 *
 *     dungeon [SEED]
 */
#include <fellmap/fellmap.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 60,
    HEIGHT = 16
};

static const char recipe_text[] = "map Cave { mat=Rock;"
                                  "  overlay { algo=noise; scale=7; a=45; mat=Floor;"
                                  "    overlay { algo=noise; scale=4; a=15; mat=Pool; };"
                                  "  };"
                                  "};";

/* The miner's plan may lead through rock, at a price. Walking may not. */
static const fell_terrain terrains[] = {
    {.id = "Floor", .letter = '.', .costs = "walk:1,dig:1"},
    {.id = "Pool", .letter = '~', .costs = "walk:3,dig:3"},
    {.id = "Rock", .letter = '#', .costs = "walk:no,dig:8", .traits = FELL_TRAIT_BLOCKS_SIGHT},
};

static const fell_point entrance = {0, HEIGHT / 2};
static const fell_point treasure = {WIDTH - 1, HEIGHT / 2};

typedef struct dungeon {
    fell_terrain_set *set;
    fell_map *map;
} dungeon;

static fell_error err;

static void check(fell_status status)
{
    if (status != FELL_OK) {
        fprintf(stderr, "dungeon: %s\n", err.message);
        exit(EXIT_FAILURE);
    }
}

static dungeon generate(int32_t seed)
{
    dungeon g;
    check(fell_terrain_set_create(NULL, NULL, &g.set, &err));
    for (size_t i = 0; i < sizeof terrains / sizeof *terrains; i++)
        check(fell_terrain_set_put(g.set, &terrains[i], &err));

    const fell_recipe_desc desc = {
        .text = recipe_text, .size = strlen(recipe_text), .engine = FELL_ENGINE_FELLMAP};
    const fell_generate_options options = {
        .width = WIDTH, .height = HEIGHT, .seed = seed, .terrain = g.set};
    fell_recipe *recipe;
    check(fell_recipe_parse(NULL, &desc, &recipe, &err));
    check(fell_recipe_generate(NULL, recipe, &options, &g.map, &err));
    fell_recipe_destroy(recipe);
    return g;
}

static fell_walker *create_walker(const dungeon *g, const char *movement)
{
    const fell_walker_desc desc = {.terrain = g->set, .movement = movement};
    fell_walker *walker;
    check(fell_walker_create(NULL, fell_map_view(g->map), &desc, &walker, &err));
    return walker;
}

static void walk(const dungeon *g)
{
    fell_walker *walker = create_walker(g, "walk");
    const fell_path_step *path;
    size_t count;
    check(fell_walker_find_path(walker, entrance, treasure, &path, &count, &err));
    if (count == 0)
        puts("There is no way to the treasure.");
    else
        printf("The treasure is %zu steps away.\n", count - 1);
    fell_walker_destroy(walker);
}

/* The whole tunnel is one edit, so fell_map_undo would take it back. */
static void dig(dungeon *g)
{
    fell_walker *planner = create_walker(g, "dig");
    const fell_path_step *path;
    size_t count;
    check(fell_walker_find_path(planner, entrance, treasure, &path, &count, &err));

    fell_edit *edit;
    uint16_t dug_floor;
    int dug = 0;
    check(fell_edit_begin(g->map, "dig", &edit, &err));
    check(fell_edit_intern(edit, &(fell_palette_entry){.terrain = "Floor"}, &dug_floor, &err));
    for (const fell_path_step *step = path; step < path + count; step++) {
        fell_palette_entry here;
        check(fell_view_entry_at(fell_edit_view(edit), step->cell, &here, &err));
        if (strcmp(here.terrain, "Rock") != 0)
            continue;
        const fell_rect cell = {step->cell.x, step->cell.y, 1, 1};
        check(fell_edit_fill(edit, FELL_PLANE_TERRAIN, cell, dug_floor, &err));
        dug++;
    }
    check(fell_edit_commit(edit, &err));
    fell_walker_destroy(planner);
    printf("The miner digs through %d cells of rock.\n", dug);
}

/* With art, a game would draw each tile's `icon` from its `sheet`, and not its letter. */
static void draw(const dungeon *g)
{
    char screen[HEIGHT][WIDTH] = {0};
    fell_tiler *tiler;
    size_t layers;
    check(fell_tiler_create(NULL, fell_map_view(g->map), g->set, 0, &tiler, &err));
    fell_tiler_layers(tiler, &layers);
    for (size_t layer = 0; layer < layers; layer++) {
        uint32_t tiles[HEIGHT * WIDTH];
        check(
            fell_tiler_choose(tiler, layer, (fell_rect){0, 0, WIDTH, HEIGHT}, tiles, WIDTH, &err));
        for (int i = 0; i < HEIGHT * WIDTH; i++)
            if (tiles[i])
                screen[i / WIDTH][i % WIDTH] = fell_tiler_describe(tiler, tiles[i]).terrain->letter;
    }
    fell_tiler_destroy(tiler);
    for (int y = 0; y < HEIGHT; y++)
        printf("%.*s\n", WIDTH, screen[y]);
}

static void end(dungeon *g)
{
    fell_map_destroy(g->map);
    fell_terrain_set_destroy(g->set);
}

int main(int argc, char **argv)
{
    dungeon g = generate(argc > 1 ? (int32_t)strtol(argv[1], NULL, 10) : 1);
    draw(&g);
    walk(&g);
    dig(&g);

    /* Written to a file, these bytes are a .fmap that the command and the editor open too. */
    fell_packed saved;
    check(fell_view_pack(NULL, fell_map_view(g.map), g.set, &saved, &err));
    end(&g);
    check(fell_map_unpack(NULL, saved.bytes, saved.size, &g.map, &g.set, &err));
    printf("Saved and loaded in %zu bytes.\n", saved.size);
    fell_packed_release(&saved);

    draw(&g);
    walk(&g);
    end(&g);
    return EXIT_SUCCESS;
}
