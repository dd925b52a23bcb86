/* The one place that decides which terrain set and which art go with a map. */
#include "assets/assets.h"

#include "assets/clonk/materials.h"
#include "assets/guess.h"
#include "assets/packed_set.h"
#include "assets/tiled/terrain.h"
#include "assets/wesnoth/conventions.h"
#include "assets/wesnoth/game.h"
#include "assets/wesnoth/locate.h"
#include "assets/wesnoth/wml/layout.h"

#include <fellmap/internal/file.h>
#include <fellmap/internal/wesnoth.h>
#include <fellmap/io.h>

#include <assert.h>
#include <string.h>

/* What the description's `terrain` names. */
typedef enum named_kind {
    NAMES_NOTHING,
    NAMES_CORE, /* Wesnoth's, without any add-on. */
    NAMES_WML,
    NAMES_DATABASE,
    NAMES_MATERIALS,
    NAMES_TILESET, /* Tiled's. */
    NAMES_PACKED_SET,
} named_kind;

/* One terrain database. Decoding sheets takes time, so it is loaded anew for each use. */
typedef struct database_cache {
    const char *path;
    fell_terrain_set *sets[FELL_USE_TO_CHECK];
} database_cache;

struct fell_assets {
    char *named_data, *named_terrain, *named_version; /* As in the description, */
    char **more_terrain;                              /* and this too. */
    named_kind kind;
    char *game_data;
    fell_wesnoth *wesnoth;
    fell_terrain_set *whole; /* Materials, or a packed set. */
    fell_tileset_terrain *tileset;
    fell_groups *groups;
    GMutex lock; /* For the two below. */
    database_cache builtin, named;
};

static fell_status classify(const char *terrain, named_kind *kind, fell_error *err)
{
    if (!terrain)
        *kind = NAMES_NOTHING;
    else if (strcmp(terrain, FELL_WESNOTH) == 0)
        *kind = NAMES_CORE;
    else if (fell_path_is_packed_set(terrain))
        *kind = NAMES_PACKED_SET;
    else if (fell_path_is_materials(terrain))
        *kind = NAMES_MATERIALS;
    else if (fell_path_is_database(terrain))
        *kind = NAMES_DATABASE;
    else if (fell_path_is_tileset(terrain) && g_file_test(terrain, G_FILE_TEST_IS_REGULAR))
        *kind = NAMES_TILESET;
    else if (fell_path_ends_in(terrain, ".fmap") || fell_path_ends_in(terrain, ".fell"))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "'%s' is a map, and not a terrain set", terrain);
    else if (g_file_test(terrain, G_FILE_TEST_EXISTS))
        *kind = NAMES_WML;
    else
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the terrain '%s' is not 'default', 'wesnoth', a file or folder", terrain);
    return FELL_OK;
}

/* The database that was named, or else the built-in one. */
static database_cache *database_of(fell_assets *assets)
{
    return assets->named.path ? &assets->named : &assets->builtin;
}

static fell_status load_database(const fell_context *ctx, fell_assets *assets,
                                 database_cache *cache, fell_database_use use,
                                 const fell_terrain_set **set, fell_error *err)
{
    assert(use < FELL_USE_TO_CHECK);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&assets->lock);
    (void)locked;
    if (!cache->sets[use])
        FELL_TRY(fell_database_load_terrain(ctx, cache->path, use, &cache->sets[use], err));
    *set = cache->sets[use];
    return FELL_OK;
}

/* Only WML adds up. `wml` gets all of it, and a NULL. */
static fell_status classify_all(fell_assets *assets, GPtrArray *wml, fell_error *err)
{
    FELL_TRY(classify(assets->named_terrain, &assets->kind, err));
    if (assets->kind == NAMES_WML)
        g_ptr_array_add(wml, assets->named_terrain);

    for (char **more = assets->more_terrain; more && *more; more++) {
        named_kind kind;
        FELL_TRY(classify(*more, &kind, err));
        if (g_strcmp0(*more, assets->named_terrain) == 0)
            continue;
        if (MAX(kind, assets->kind) > NAMES_WML)
            return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                             "'%s' cannot be added to other terrain; only Wesnoth's can",
                             kind > NAMES_WML ? *more : assets->named_terrain);
        if (kind == NAMES_WML)
            g_ptr_array_add(wml, *more);
        assets->kind = MAX(kind, assets->kind);
    }
    g_ptr_array_add(wml, NULL);
    return FELL_OK;
}

/* A fault in what was named shows at once, before any map is read. */
static fell_status start(const fell_context *ctx, fell_assets *assets, fell_error *err)
{
    g_autoptr(GPtrArray) wml = g_ptr_array_new();
    FELL_TRY(classify_all(assets, wml, err));
    const char *named_data = fell_clonk_is_data(assets->named_data) ? NULL : assets->named_data;
    FELL_TRY(fell_wesnoth_find_data(named_data, assets->named_version, &assets->game_data, err));
    assets->wesnoth = fell_wesnoth_create(&(fell_wesnoth_desc){
        assets->game_data, assets->named_version, (const char *const *)wml->pdata});

    if (assets->kind == NAMES_MATERIALS)
        return fell_materials_terrain(ctx, assets->named_terrain, &assets->whole, err);
    if (assets->kind == NAMES_PACKED_SET)
        return fell_packed_set_load(ctx, assets->named_terrain, &assets->whole, err);
    if (assets->kind == NAMES_TILESET)
        return fell_tileset_terrain_load(ctx, assets->named_terrain, &assets->tileset, err);
    if (assets->kind != NAMES_DATABASE)
        return FELL_OK;
    if (strcmp(assets->named_terrain, FELL_DEFAULT_DATABASE) != 0)
        assets->named.path = assets->named_terrain;
    const fell_terrain_set *set;
    return fell_assets_terrain(ctx, assets, &set, err);
}

fell_status fell_assets_create(const fell_context *ctx, const fell_assets_desc *desc,
                               fell_assets **assets, fell_error *err)
{
    fell_assets *made = g_new0(fell_assets, 1);
    made->named_data = desc ? g_strdup(desc->game_data) : NULL;
    made->named_terrain = desc ? g_strdup(desc->terrain) : NULL;
    made->named_version = desc ? g_strdup(desc->game_version) : NULL;
    made->more_terrain = desc ? g_strdupv((char **)desc->more_terrain) : NULL;
    made->groups = fell_groups_take(NULL);
    made->builtin.path = FELL_DEFAULT_DATABASE;
    g_mutex_init(&made->lock);

    const fell_status status = start(ctx, made, err);
    if (status != FELL_OK)
        g_clear_pointer(&made, fell_assets_destroy);
    *assets = made;
    return status;
}

void fell_assets_destroy(fell_assets *assets)
{
    if (!assets)
        return;
    for (size_t use = 0; use < FELL_USE_TO_CHECK; use++) {
        fell_terrain_set_destroy(assets->builtin.sets[use]);
        fell_terrain_set_destroy(assets->named.sets[use]);
    }
    g_mutex_clear(&assets->lock);
    fell_terrain_set_destroy(assets->whole);
    fell_tileset_terrain_destroy(assets->tileset);
    fell_wesnoth_destroy(assets->wesnoth);
    fell_groups_drop(assets->groups);
    g_free(assets->game_data);
    g_free(assets->named_data);
    g_free(assets->named_terrain);
    g_free(assets->named_version);
    g_strfreev(assets->more_terrain);
    g_free(assets);
}

fell_assets_desc fell_assets_describe(const fell_assets *assets)
{
    return (fell_assets_desc){assets->named_data, assets->named_terrain,
                              (const char *const *)assets->more_terrain, assets->named_version};
}

char *fell_assets_lasting_name(const fell_assets *assets)
{
    const bool is_path =
        assets->kind == NAMES_WML || assets->kind >= NAMES_MATERIALS || assets->named.path;
    return is_path ? g_canonicalize_filename(assets->named_terrain, NULL)
                   : g_strdup(assets->named_terrain);
}

const char *fell_assets_game_data(const fell_assets *assets)
{
    return assets->game_data;
}

fell_groups *fell_assets_groups(const fell_assets *assets)
{
    return assets->groups;
}

const char *fell_assets_materials(const fell_assets *assets)
{
    return assets->kind == NAMES_MATERIALS ? assets->named_terrain : NULL;
}

bool fell_assets_have_database(const fell_assets *assets)
{
    return assets->kind >= NAMES_DATABASE;
}

fell_tileset *fell_assets_tileset(const fell_assets *assets, const fell_terrain_set *set)
{
    return assets->tileset && assets->tileset->set == set ? assets->tileset->tileset : NULL;
}

const fell_conventions *fell_assets_conventions(const fell_assets *assets, const char *game)
{
    if (assets->tileset && !game)
        return &assets->tileset->conventions;
    return g_strcmp0(game, FELL_WESNOTH) == 0 || assets->kind == NAMES_CORE
               ? &fell_wesnoth_conventions
               : fell_terrain_set_conventions(NULL);
}

/* The root of the add-on that counts for a file, or NULL. The paths are as in a query. */
static char *choose_addon(const fell_assets *assets, const char *path, const char *fallback)
{
    if (assets->kind != NAMES_NOTHING && assets->kind != NAMES_WML)
        return NULL;

    g_autofree char *root = path && strcmp(path, "-") != 0 ? fell_addon_find_root(path) : NULL;
    if (!root)
        root = g_strdup(fallback);
    return root && *root ? g_steal_pointer(&root) : NULL;
}

/* The database that was named, or else Wesnoth's terrain with that of the file's add-on. */
static fell_status terrain_at(const fell_context *ctx, fell_assets *assets, const char *path,
                              const char *fallback, const fell_terrain_set **set, fell_error *err)
{
    if (assets->kind >= NAMES_MATERIALS) {
        *set = assets->tileset ? assets->tileset->set : assets->whole;
        return FELL_OK;
    }
    if (assets->kind == NAMES_DATABASE)
        return load_database(ctx, assets, database_of(assets), FELL_USE_WITHOUT_ICONS, set, err);

    g_autofree char *root = choose_addon(assets, path, fallback);
    return fell_wesnoth_terrain(ctx, assets->wesnoth, root, set, NULL, err);
}

fell_status fell_assets_terrain(const fell_context *ctx, fell_assets *assets,
                                const fell_terrain_set **set, fell_error *err)
{
    return terrain_at(ctx, assets, NULL, NULL, set, err);
}

fell_status fell_assets_terrain_with_sheets(const fell_context *ctx, fell_assets *assets,
                                            const fell_terrain_set **set, fell_error *err)
{
    return assets->kind == NAMES_DATABASE
               ? load_database(ctx, assets, database_of(assets), FELL_USE_WITH_ICONS, set, err)
               : fell_assets_terrain(ctx, assets, set, err);
}

fell_status fell_assets_default(const fell_context *ctx, fell_assets *assets, fell_database_use use,
                                const fell_terrain_set **set, fell_error *err)
{
    return load_database(ctx, assets, &assets->builtin, use, set, err);
}

static bool names_terrain(const fell_assets *assets)
{
    return assets->kind != NAMES_NOTHING && assets->kind != NAMES_MATERIALS;
}

fell_status fell_assets_letters(const fell_context *ctx, fell_assets *assets,
                                const fell_terrain_set **set, fell_error *err)
{
    return names_terrain(assets)
               ? fell_assets_terrain(ctx, assets, set, err)
               : fell_assets_default(ctx, assets, FELL_USE_WITHOUT_ICONS, set, err);
}

/* True if all of the map could be Wesnoth's codes, and one of them is in the core. */
static bool looks_like_wesnoth(const fell_context *ctx, fell_assets *assets, const fell_view *view)
{
    const fell_terrain_set *core;
    return fell_view_could_be_codes(view) &&
           fell_assets_terrain(ctx, assets, &core, NULL) == FELL_OK &&
           fell_count_known_entries(core, view) > 0;
}

/* An add-on cannot redefine core terrain, so a map of core terrain does not need its files. */
static fell_status resolve_for_game(const fell_context *ctx, fell_assets *assets,
                                    const fell_terrain_query *query, const fell_terrain_set **set,
                                    fell_error *err)
{
    if (query->skips_addon) {
        FELL_TRY(fell_assets_terrain(ctx, assets, set, err));
        if (fell_count_known_entries(*set, query->view) == fell_view_palette_size(query->view))
            return FELL_OK;
    }
    return terrain_at(ctx, assets, query->path, query->fallback, set, err);
}

fell_status fell_assets_resolve(const fell_context *ctx, fell_assets *assets,
                                const fell_terrain_query *query, const fell_terrain_set **set,
                                fell_error *err)
{
    /* First what the format, the file or the user states outright. */
    *set = query->own;
    if (query->game)
        return resolve_for_game(ctx, assets, query, set, err);
    if (assets->kind == NAMES_MATERIALS ||
        (query->own && query->own_is_whole && !names_terrain(assets)))
        return FELL_OK;
    if (names_terrain(assets))
        return fell_assets_terrain(ctx, assets, set, err);

    /* Then what the cells suggest. */
    if (looks_like_wesnoth(ctx, assets, query->view))
        return resolve_for_game(ctx, assets, query, set, err);
    if (query->own)
        return FELL_OK;
    FELL_TRY(fell_assets_default(ctx, assets, FELL_USE_WITHOUT_ICONS, set, err));
    if (!fell_terrain_set_suits(*set, query->view))
        *set = NULL;
    return FELL_OK;
}

fell_status fell_assets_add_sheets(const fell_context *ctx, fell_assets *assets, fell_grid grid,
                                   bool is_for_copy, const fell_terrain_set **set, fell_error *err)
{
    database_cache *cache = database_of(assets);
    g_mutex_lock(&assets->lock);
    const bool is_ours = *set && *set == cache->sets[FELL_USE_WITHOUT_ICONS];
    g_mutex_unlock(&assets->lock);

    if (!is_ours || (is_for_copy && cache == &assets->builtin))
        return FELL_OK;
    return load_database(ctx, assets, cache, fell_use_with_icons(grid), set, err);
}

char *fell_assets_name_for_recipe(const fell_recipe_facts *recipe, const char *named,
                                  bool is_for_wesnoth)
{
    if (named)
        return g_strdup(named);
    if (!recipe->terrain || strcmp(recipe->terrain, FELL_DEFAULT_DATABASE) == 0)
        return g_strdup(is_for_wesnoth ? FELL_WESNOTH : recipe->terrain);
    if (strcmp(recipe->terrain, FELL_WESNOTH) == 0)
        return g_strdup(FELL_WESNOTH);
    return fell_path_beside(recipe->terrain_from, recipe->terrain);
}

fell_status fell_assets_list_terrain_problems(const fell_context *ctx, fell_assets *assets,
                                              const char *root, const GArray **problems,
                                              fell_error *err)
{
    const fell_terrain_set *set;
    *problems = NULL;
    return assets->kind == NAMES_NOTHING || assets->kind == NAMES_WML
               ? fell_wesnoth_terrain(ctx, assets->wesnoth, root, &set, problems, err)
               : FELL_OK;
}

fell_wesnoth *fell_assets_wesnoth(const fell_assets *assets)
{
    return assets->wesnoth;
}

char *fell_assets_user_folder(const fell_assets *assets)
{
    return fell_wesnoth_find_user_folder(assets->game_data, assets->named_version);
}

char *fell_assets_preferences(const fell_assets *assets)
{
    g_autofree char *folder = fell_assets_user_folder(assets);
    return folder ? fell_wesnoth_find_preferences(folder) : NULL;
}

bool fell_assets_have_art(const fell_assets *assets)
{
    return fell_wesnoth_has_art(assets->wesnoth);
}

fell_status fell_assets_art(const fell_context *ctx, fell_assets *assets,
                            const fell_art_query *query, const fell_art **art, fell_error *err)
{
    g_autofree char *root =
        choose_addon(assets, query->scenario ? query->scenario : query->path, NULL);
    return fell_wesnoth_art(ctx, assets->wesnoth, root, query, art, err);
}

fell_status fell_terrain_set_load(const fell_context *ctx, const char *path, fell_terrain_set **set,
                                  fell_error *err)
{
    if (fell_path_is_packed_set(path))
        return fell_packed_set_load(ctx, path, set, err);
    if (strcmp(path, FELL_WESNOTH) != 0)
        return fell_database_load_terrain(ctx, path, FELL_USE_WITH_ICONS, set, err);

    fell_assets *assets;
    const fell_terrain_set *core;
    *set = NULL;
    FELL_TRY(fell_assets_create(ctx, &(fell_assets_desc){.terrain = path}, &assets, err));
    fell_status status = fell_assets_terrain(ctx, assets, &core, err);
    if (status == FELL_OK)
        status = fell_terrain_set_create(ctx, core, set, err);
    fell_assets_destroy(assets);
    return status;
}

bool fell_assets_use_file(const fell_assets *assets, const char *path)
{
    const char *named = fell_assets_describe(assets).terrain;
    fell_database *database;
    if (!named || !fell_path_is_database(named) ||
        fell_database_open(NULL, named, &database, NULL) != FELL_OK)
        return named && fell_path_is_same_file(path, named);

    const bool is_used = fell_database_uses_file(database, path);
    fell_database_close(database);
    return is_used;
}
