#include "recipe/settings.h"

/* The seed, the size, the grid, the engine or -1, the players, the values and the terrain or "". */
#define SETTINGS_TYPE G_VARIANT_TYPE("(i(ii)iiiaayay)")
#define SETTINGS_FORMAT "(i(ii)iii^aay^ay)"

char *recipe_settings_print(const recipe_draft *d)
{
    char *none[] = {NULL};
    g_autoptr(GVariant) settings = g_variant_ref_sink(
        g_variant_new(SETTINGS_FORMAT, d->seed, d->size.x, d->size.y, (int)d->grid,
                      d->has_engine ? (int)d->engine : -1, d->players, d->values ? d->values : none,
                      d->terrain ? d->terrain : ""));
    return g_variant_print(settings, FALSE);
}

void recipe_settings_parse(recipe_draft *d, const char *text)
{
    g_autoptr(GVariant) settings = g_variant_parse(SETTINGS_TYPE, text, NULL, NULL, NULL);
    if (!settings)
        return;

    int grid;
    int engine;
    g_strfreev(d->values);
    g_free(d->terrain);
    g_variant_get(settings, SETTINGS_FORMAT, &d->seed, &d->size.x, &d->size.y, &grid, &engine,
                  &d->players, &d->values, &d->terrain);

    d->grid = (grid_choice)CLAMP(grid, GRID_OF_RECIPE, GRID_WESNOTH);
    d->has_engine = engine >= 0 && engine <= FELL_ENGINE_FELLMAP;
    d->engine = d->has_engine ? (fell_engine)engine : FELL_ENGINE_FELLMAP;
    if (!*d->terrain)
        g_clear_pointer(&d->terrain, g_free);
}
