#include "assets/tiled/terrain.h"

fell_tiled_id fell_tiled_make_id(const char *name)
{
    fell_tiled_id id = {"tile"};
    const char *end;
    g_utf8_validate(name, (gssize)strnlen(name, sizeof id.text - 1), &end);
    for (size_t length = 0; name < end; name++) {
        const bool is_reserved = g_ascii_iscntrl(*name) || strchr(" ,^*![];\"", *name);
        id.text[length++] = (char)(is_reserved ? '_' : *name);
        id.text[length] = '\0';
    }
    return id;
}

fell_tiled_id fell_wang_color_id(const fell_wang_set *set, unsigned number)
{
    const fell_wang_color *color = set->colors->pdata[number - 1];
    if (color->name)
        return fell_tiled_make_id(color->name);
    char numbered[128];
    g_snprintf(numbered, sizeof numbered, "%.100s-%u", set->name, number);
    return fell_tiled_make_id(numbered);
}

/* The art comes before the Wang color, which is only a marker and often red for grass. */
static uint32_t color_of(const fell_context *ctx, const fell_tileset *tileset,
                         fell_image_store *images, const fell_wang_color *color)
{
    const fell_tile_pixels tile =
        color->tile < 0
            ? (fell_tile_pixels){0}
            : fell_image_store_tile(ctx, images, tileset, (uint32_t)color->tile, FELL_COLOR_BUDGET);
    const uint32_t found = tile.pixels ? fell_tile_pixels_color(&tile) : color->color;
    return found ? found | 0xFF000000 : 0;
}

fell_status fell_tileset_put_colors(const fell_context *ctx, const fell_tileset *tileset,
                                    fell_image_store *images, fell_terrain_set *set,
                                    fell_error *err)
{
    for (guint i = 0; i < tileset->wang_sets->len; i++) {
        const fell_wang_set *wang = tileset->wang_sets->pdata[i];
        for (guint number = 1; number <= wang->colors->len; number++) {
            const fell_wang_color *color = wang->colors->pdata[number - 1];
            const fell_tiled_id id = fell_wang_color_id(wang, number);
            if (color->uses == 0 && wang->tiles->len == 0)
                continue;
            const fell_terrain terrain = {.id = id.text,
                                          .name = color->name ? color->name : id.text,
                                          .color = color_of(ctx, tileset, images, color)};
            if (!fell_terrain_set_find(set, id.text))
                FELL_TRY(fell_terrain_set_put(set, &terrain, err));
        }
    }
    return FELL_OK;
}

/* The first terrain whose id has one of the words, or NULL. */
static const char *find_like(const fell_terrain *terrains, size_t count, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    for (char **word = list; *word; word++) {
        for (size_t i = 0; i < count; i++) {
            g_autofree char *lower = g_ascii_strdown(terrains[i].id, -1);
            if (strstr(lower, *word))
                return terrains[i].id;
        }
    }
    return NULL;
}

/* The first terrain that stands for nothing yet, or NULL. */
static const char *find_unused(const fell_terrain *terrains, size_t count,
                               const fell_synonym *synonyms)
{
    for (size_t i = 0; i < count; i++) {
        const fell_synonym *at = synonyms;
        while (at->name && at->id != terrains[i].id)
            at++;
        if (!at->name)
            return terrains[i].id;
    }
    return NULL;
}

/*
 * So that the built-in recipes run, each name of the default set stands for a color: one that is
 * called alike, or for the main ones any that is still free, or else that of a related name.
 */
static void choose_synonyms(fell_tileset_terrain *t)
{
    static const struct {
        const char *name, *words;
        size_t related;
        bool is_main;
    } names[] = {
        {"Water", "water sea ocean", 0, true},
        {"Grass", "grass meadow", 0, true},
        {"Hills", "hill", 1, false},
        {"Forest", "forest tree wood", 1, true},
        {"Mountains", "mountain rock stone", 2, true},
        {"Peaks", "peak snow", 4, false},
        {"Beach", "beach sand", 1, false},
        {"Shallow", "shallow", 0, false},
        {"Lake", "lake", 0, false},
        {"River", "river", 0, false},
        {"Farmland", "farm field", 1, false},
        {"Swamp", "swamp marsh", 1, false},
        {"Desert", "desert sand", 6, false},
        {"Snow", "snow ice", 1, false},
        {"Dirt", "dirt earth", 1, false},
        {"Road", "road path", 14, false},
        {"Track", "track path", 15, false},
        {"Bridge", "bridge", 15, false},
        {"Village", "village", 14, false},
        {"Castle", "castle", 14, false},
        {"Keep", "keep castle", 19, false},
        {"Bedrock", "bedrock wall", 4, false},
        {"Cave", "cave floor", 14, false},
        {"Lava", "lava", 0, false},
        {"Steppe", "steppe savanna", 1, false},
        {"Tundra", "tundra", 13, false},
    };
    size_t count;
    const fell_terrain *terrains = fell_terrain_set_list(t->set, &count);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        t->synonyms[i] = (fell_synonym){names[i].name, find_like(terrains, count, names[i].words)};

    /* Only the main ones keep a color from the others. */
    fell_synonym taken[G_N_ELEMENTS(names) + 1] = {0};
    size_t mains = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].is_main && t->synonyms[i].id)
            taken[mains++] = t->synonyms[i];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        fell_synonym *synonym = &t->synonyms[i];
        if (!synonym->id && names[i].is_main && (synonym->id = find_unused(terrains, count, taken)))
            taken[mains++] = *synonym;
        if (!synonym->id)
            synonym->id = i == 0 ? terrains->id : t->synonyms[names[i].related].id;
    }
    t->conventions = (fell_conventions){
        .ground = t->synonyms[1].id, .water = t->synonyms[0].id, .synonyms = t->synonyms};
}

fell_status fell_tileset_terrain_load(const fell_context *ctx, const char *path,
                                      fell_tileset_terrain **terrain, fell_error *err)
{
    fell_tileset_terrain *t = *terrain = g_new0(fell_tileset_terrain, 1);
    g_autoptr(fell_image_store) images = fell_image_store_create();
    FELL_TRY(fell_tileset_load(ctx, path, &t->tileset, err));
    FELL_TRY(fell_terrain_set_create(ctx, NULL, &t->set, err));
    FELL_TRY(fell_tileset_put_colors(ctx, t->tileset, images, t->set, err));

    size_t count;
    fell_terrain_set_list(t->set, &count);
    if (count == 0) {
        fell_error_set(err, FELL_ERROR_INPUT, "the tileset has no Wang colors to serve as terrain");
        fell_error_set_file(err, path);
        fell_error_hint(err, "give it a terrain set in Tiled");
        return FELL_ERROR_INPUT;
    }
    choose_synonyms(t);
    fell_terrain_set_follow(t->set, &t->conventions);
    return FELL_OK;
}

void fell_tileset_terrain_destroy(fell_tileset_terrain *terrain)
{
    if (!terrain)
        return;
    fell_terrain_set_destroy(terrain->set);
    fell_tileset_release(terrain->tileset);
    g_free(terrain);
}
