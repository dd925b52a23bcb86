/* A .recipe, on squares and on hexes. The second part is the file that it may include. */
#include "fuzz.h"

#include <fellmap/internal/recipes.h>

#include <string.h>

enum {
    MAX_LAND_VERTICES = 130 * 130
};

static fell_status include(void *user, const char *from, const char *name, fell_recipe_desc *file,
                           fell_error *err)
{
    (void)from;
    (void)err;
    const fuzz_bytes *part = user;
    *file = (fell_recipe_desc){part->text, part->size, .name = "part"};
    const char *text;
    const char *builtin;
    for (size_t i = 0; (builtin = fell_recipe_builtin(i, &text)) != NULL; i++)
        if (strcmp(name, builtin) == 0)
            *file = (fell_recipe_desc){text, strlen(text), .name = builtin};
    return FELL_OK;
}

static const fell_terrain_set *default_set(void)
{
    static fell_assets *assets;
    const fell_terrain_set *set;
    if (!assets)
        FUZZ_REQUIRE(
            fell_assets_create(NULL, &(fell_assets_desc){.game_data = "none", .terrain = "default"},
                               &assets, NULL) == FELL_OK);
    FUZZ_REQUIRE(fell_assets_terrain(NULL, assets, &set, NULL) == FELL_OK);
    return set;
}

static void run(const fuzz_input *input)
{
    const fell_recipe_desc desc = {input->parts[0].text, input->parts[0].size,
                                   "a.recipe",           FELL_ENGINE_FELLMAP,
                                   .include = include,   .include_user = (void *)&input->parts[1]};
    fell_recipe *recipe;
    if (!fuzz_ok(fell_recipe_parse(input->ctx, &desc, &recipe, &fuzz_error)))
        return;
    const fell_recipe_facts facts = fell_recipe_describe(recipe);
    const fell_generate_options options = {.width = 18,
                                           .height = 18,
                                           .seed = 1,
                                           .terrain = facts.terrain ? default_set() : NULL,
                                           .has_grid = true,
                                           .grid = (fell_grid)input->variant};
    const bool is_sound = fuzz_ok(fell_recipe_check(input->ctx, recipe, &options, &fuzz_error));
    /* Land is made at the size that the recipe states, however small the map. */
    const bool is_tiny =
        !facts.has_heights || (int64_t)facts.width * facts.height <= MAX_LAND_VERTICES;
    fell_map *map = NULL;
    if (is_tiny && fuzz_ok(fell_recipe_generate(input->ctx, recipe, &options, &map, &fuzz_error))) {
        FUZZ_REQUIRE(is_sound);
        fuzz_look_at(input->ctx, fell_map_view(map), options.terrain);
    }
    fell_map_destroy(map);
    fell_recipe_destroy(recipe);
}

const fuzz_target fuzz_recipe = {"recipe", run, .variants = 2};
