#include "builtins.h"

#include "assets/guess.h"

#include <fellmap/internal/error.h>
#include <fellmap/pack.h>

#include <string.h>

void web_set_cache_release(web_set_cache *cache)
{
    fell_terrain_set_destroy(cache->standard);
    fell_terrain_set_destroy(cache->wesnoth);
    fell_terrain_set_destroy(cache->icons[FELL_GRID_SQUARE]);
    fell_terrain_set_destroy(cache->icons[FELL_GRID_HEX]);
}

static fell_status include(void *user, const char *from, const char *name, fell_recipe_desc *file,
                           fell_error *err)
{
    (void)user;
    (void)from;
    if (fell_builtin_include(name, file))
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_INPUT,
                   "only built-in recipes can be included here, and '%s' is none", name);
    fell_hint_at_builtins(name, err);
    return FELL_ERROR_INPUT;
}

fell_status web_parse(const fell_context *ctx, fell_recipe_desc desc, fell_recipe **recipe,
                      fell_error *err)
{
    desc.include = include;
    return fell_recipe_parse(ctx, &desc, recipe, err);
}

static fell_status load(const char *name, fell_terrain_set **slot, const fell_terrain_set **set,
                        fell_error *err)
{
    const fell_builtin_file *file = fell_builtin_find(web_sets, name);
    if (!*slot)
        FELL_TRY(fell_terrain_set_unpack(NULL, file->bytes, file->size, slot, err));
    *set = *slot;
    return FELL_OK;
}

fell_status web_named_set(web_set_cache *cache, const fell_recipe *recipe,
                          const fell_terrain_set **set, fell_error *err)
{
    const char *name = fell_recipe_describe(recipe).terrain;
    *set = NULL;
    if (!name)
        return FELL_OK;
    if (strcmp(name, "default") == 0)
        return load(name, &cache->standard, set, err);
    if (strcmp(name, "wesnoth") == 0)
        return load(name, &cache->wesnoth, set, err);

    fell_error_set(err, FELL_ERROR_INPUT, "the terrain set '%s' cannot be read here", name);
    fell_error_hint(err, "write terrain=default; or terrain=wesnoth;");
    return FELL_ERROR_INPUT;
}

fell_status web_guess_set(web_set_cache *cache, const fell_view *view, const fell_terrain_set **set,
                          fell_error *err)
{
    if (fell_view_could_be_codes(view)) {
        FELL_TRY(load("wesnoth", &cache->wesnoth, set, err));
        if (fell_count_known_entries(*set, view) > 0)
            return FELL_OK;
    }
    FELL_TRY(load("default", &cache->standard, set, err));
    if (!fell_terrain_set_suits(*set, view))
        *set = NULL;
    return FELL_OK;
}

fell_status web_add_icons(web_set_cache *cache, fell_grid grid, const fell_terrain_set **set,
                          fell_error *err)
{
    if (!*set || *set != cache->standard)
        return FELL_OK;
    return load(grid == FELL_GRID_HEX ? "hex_icons" : "square_icons", &cache->icons[grid], set,
                err);
}
