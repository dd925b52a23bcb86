/* Finds the game and add-ons, and keeps the terrain of each. */
#include "assets/wesnoth/game.h"

#include "assets/clonk/materials.h"
#include "assets/wesnoth/graphics/art.h"

#include "assets/wesnoth/builtin.h"
#include "assets/wesnoth/definitions.h"
#include "workspace/terrain.h"

#include <fellmap/internal/database.h>
#include <fellmap/internal/entry.h>

#include <glob.h>
#include <string.h>

#define BUILTIN_VERSION "1.16"

struct fell_game {
    const fell_context *ctx;
    char *data, *version, *extra;
    char *material_folder;
    bool core_only;
    GMutex lock; /* For all below. */
    fell_terrain_set *builtin, *core;
    fell_terrain_set *database; /* If one was named, it is all the terrain there is. */
    fell_terrain_set *databases[FELL_USE_TO_CHECK]; /* That one, or else the default. */
    fell_preprocessor *macros;
    GHashTable *addons; /* From a root to its fell_definitions. */
    GHashTable *arts;   /* From a root and a scenario to their fell_art. */
};

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Of the first pattern that fits anything, the newest version. Takes a list that ends with NULL. */
static char *newest_match(char **patterns, const char *inside)
{
    char *best = NULL;
    for (; *patterns && !best; patterns++) {
        glob_t found = {0};
        glob(*patterns, GLOB_ONLYDIR, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            if (holds(found.gl_pathv[i], inside) &&
                (!best || strverscmp(found.gl_pathv[i], best) > 0)) {
                g_free(best);
                best = g_strdup(found.gl_pathv[i]);
            }
        }
        globfree(&found);
    }
    return best;
}

static char *find_in(const char *const *places, const char *inside)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);
    for (; *places; places++) {
        const char *start = **places == '~'   ? g_get_home_dir()
                            : **places == '%' ? g_get_user_data_dir()
                                              : "";
        g_autoptr(GString) pattern = g_string_new(NULL);
        for (; *start; start++)
            g_string_append_printf(pattern, "%s%c", strchr("*?[\\", *start) ? "\\" : "", *start);
        g_ptr_array_add(patterns, g_strconcat(pattern->str, *places + (**places != '/'), NULL));
    }
    g_ptr_array_add(patterns, NULL);
    return newest_match((char **)patterns->pdata, inside);
}

char *fell_game_user_folder(void)
{
    static const char *const places[] = {
        "%/wesnoth/1.*",
        "~/.config/wesnoth-1.*",
        "~/.var/app/org.wesnoth.Wesnoth/data/wesnoth/1.*",
        "~/Library/Application Support/Wesnoth_1.*",
        NULL,
    };
    char *used = find_in(places, ".");
    if (used)
        return used;
    /* The game has never run. Debian's build, which has the version in its paths, has its own
     * folder. */
    g_autofree char *debian =
        find_in((const char *[]){"/usr/share/games/wesnoth/1.*", NULL}, "data");
    return debian
               ? g_strconcat(g_get_home_dir(), "/.config/wesnoth-", strrchr(debian, '/') + 1, NULL)
               : NULL;
}

static fell_status find_data(fell_game *game, const char *wish, fell_error *err)
{
    static const char *const places[] = {
        "/usr/share/games/wesnoth/*/data",
        "/usr/share/games/wesnoth/data",
        "/usr/share/wesnoth/data",
        "/usr/local/share/wesnoth/data",
        "/var/lib/flatpak/app/org.wesnoth.Wesnoth/current/active/files/share/wesnoth/data",
        "%/flatpak/app/org.wesnoth.Wesnoth/current/active/files/share/wesnoth/data",
        "%/Steam/steamapps/common/wesnoth/data",
        "/Applications/*Wesnoth*.app/Contents/Resources/data",
        NULL,
    };
    if (!wish)
        game->data = find_in(places, "core/terrain.cfg");
    else if (holds(wish, "core/terrain.cfg") || holds(wish, "data/core/terrain.cfg"))
        game->data = g_build_filename(wish, holds(wish, "core/terrain.cfg") ? NULL : "data", NULL);
    else if (strcmp(wish, "none") != 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'%s' is not Wesnoth's data folder: it has no core/terrain.cfg", wish);
    const char *version = game->data ? g_strrstr(game->data, "/1.") : NULL;
    game->version = g_strdup(version ? version + 1 : BUILTIN_VERSION);
    return FELL_OK;
}

static void free_addon(void *data)
{
    fell_definitions *addon = data;
    fell_terrain_set_destroy(addon->set);
    g_array_unref(addon->problems);
    g_free(addon);
}

fell_status fell_game_database(fell_game *game, fell_database_use use, const fell_terrain_set **set,
                               fell_error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&game->lock);
    (void)locked;
    if (!game->databases[use])
        FELL_TRY(fell_terrain_set_load_for(
            game->ctx, game->database && game->extra ? game->extra : FELL_DEFAULT_DATABASE, use,
            &game->databases[use], err));
    *set = game->databases[use];
    return FELL_OK;
}

bool fell_game_has_named_terrain(const fell_game *game)
{
    return game->core_only || game->extra;
}

const char *fell_game_material_folder(const fell_game *game)
{
    return game ? game->material_folder : NULL;
}

bool fell_game_has_own_art(const fell_game *game)
{
    return game->database && game->extra && strcmp(game->extra, FELL_DEFAULT_DATABASE) != 0;
}

bool fell_game_has_named_database(const fell_game *game)
{
    return game->database != NULL;
}

fell_status fell_game_create(const fell_context *ctx, const fell_game_desc *desc, fell_game **game,
                             fell_error *err)
{
    *game = NULL;
    const bool core_only = g_strcmp0(desc->terrain, "wesnoth") == 0;
    if (desc->terrain && !core_only && !g_file_test(desc->terrain, G_FILE_TEST_EXISTS) &&
        !fell_path_is_database(desc->terrain))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the terrain '%s' is not 'default', 'wesnoth', a file or folder",
                         desc->terrain);
    fell_game made = {.ctx = ctx, .core_only = core_only};
    FELL_TRY(find_data(&made, desc->data, err));
    const bool is_materials = !core_only && fell_path_is_materials(desc->terrain);
    made.material_folder = is_materials ? g_strdup(desc->terrain) : NULL;
    made.extra = core_only || is_materials ? NULL : g_strdup(desc->terrain);
    made.addons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_addon);
    made.arts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)fell_art_destroy);
    *game = g_memdup2(&made, sizeof made);
    g_mutex_init(&(*game)->lock);
    const fell_status status =
        is_materials ? fell_materials_terrain(ctx, desc->terrain, &(*game)->database, err)
        : made.extra && fell_path_is_database(made.extra)
            ? fell_terrain_set_load_for(ctx, made.extra, FELL_USE_WITHOUT_ICONS, &(*game)->database,
                                        err)
            : FELL_OK;
    (*game)->databases[FELL_USE_WITHOUT_ICONS] = (*game)->database;
    if (status != FELL_OK)
        g_clear_pointer(game, fell_game_destroy);
    return status;
}

void fell_game_destroy(fell_game *game)
{
    if (!game)
        return;
    g_mutex_clear(&game->lock);
    g_hash_table_unref(game->addons);
    g_hash_table_unref(game->arts);
    fell_preprocessor_destroy(game->macros);
    for (size_t i = 0; i < G_N_ELEMENTS(game->databases); i++)
        fell_terrain_set_destroy(game->databases[i]);
    fell_terrain_set_destroy(game->core);
    fell_terrain_set_destroy(game->builtin);
    g_free(game->data);
    g_free(game->version);
    g_free(game->extra);
    g_free(game->material_folder);
    g_free(game);
}

const char *fell_game_data(const fell_game *game)
{
    return game->data;
}

static fell_preprocessor *start_skimming(const fell_game *game)
{
    const fell_preprocessor_desc desc = {game->macros, game->data, .version = game->version,
                                         .skims = true, .wanted = fell_defining_tags};
    return fell_preprocessor_create(game->ctx, &desc);
}

static fell_status read_core(fell_game *game, fell_definitions *core, fell_error *err)
{
    g_autofree char *macros = g_build_filename(game->data, "core/macros", NULL);
    g_autofree char *terrain = g_build_filename(game->data, "core/terrain.cfg", NULL);
    g_autofree char *units = g_build_filename(game->data, "core/units.cfg", NULL);
    g_autoptr(GPtrArray) files = NULL;
    fell_folder_list(macros, &files, NULL);
    for (size_t i = 0; files && i < files->len; i++) {
        const fell_source *source;
        if (fell_preprocessor_read(game->macros, files->pdata[i], &source, NULL) == FELL_OK)
            fell_preprocessor_harvest(game->macros, source);
    }
    FELL_TRY(fell_definitions_read(core, game->macros, terrain, err));
    return holds(game->data, "core/units.cfg")
               ? fell_definitions_read(core, game->macros, units, err)
               : FELL_OK;
}

static fell_status load_core(fell_game *game, fell_error *err)
{
    if (game->core)
        return FELL_OK;
    if (!game->builtin)
        FELL_TRY(fell_builtin_terrain(game->ctx, &game->builtin, err));
    if (!game->macros)
        game->macros = start_skimming(game);
    fell_definitions core = {.looks = game->builtin};
    FELL_TRY(fell_terrain_set_create(game->ctx, game->data ? NULL : game->builtin, &core.set, err));
    const fell_status status = game->data ? read_core(game, &core, err) : FELL_OK;
    if (status == FELL_OK)
        game->core = core.set;
    else
        fell_terrain_set_destroy(core.set);
    return status;
}

bool fell_game_recognizes(fell_game *game, const fell_view *view)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&game->lock);
    (void)locked;
    bool any = false;
    for (size_t i = 0; i < fell_view_palette_size(view) && !game->database; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        if (strlen(entry.terrain) > 4 || strlen(entry.overlay) > 4 || *entry.texture)
            return game->core_only || game->extra;
        any |= load_core(game, NULL) == FELL_OK && fell_terrain_set_knows(game->core, &entry);
    }
    return any || game->core_only || game->extra;
}

/* A folder inside an add-on may have a _main.cfg too, so the outermost one counts. */
static char *find_addon(const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    char *root = NULL;
    for (char *slash; (slash = strrchr(folder, G_DIR_SEPARATOR)) != NULL && slash != folder;) {
        *slash = '\0';
        if (!holds(folder, "_main.cfg"))
            continue;
        if (holds(folder, "core/terrain.cfg"))
            return root && !g_str_has_suffix(root, "/core") ? root : (g_free(root), g_strdup(""));
        g_free(root);
        root = g_strdup(folder);
    }
    return root;
}

/* The file or folder whose WML adds to the core's, or NULL. */
static char *choose_addon(const fell_game *game, const char *path, const char *fallback)
{
    if (game->core_only || game->database)
        return NULL;
    g_autofree char *root = game->extra                      ? g_strdup(game->extra)
                            : path && strcmp(path, "-") != 0 ? find_addon(path)
                                                             : NULL;
    if (!root)
        root = g_strdup(fallback);
    return root && *root ? g_steal_pointer(&root) : NULL;
}

/* NULL for core terrain alone. */
static fell_status load_addon(fell_game *game, const char *path, const char *fallback,
                              fell_definitions **addon, fell_error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&game->lock);
    (void)locked;
    *addon = NULL;
    if (game->database)
        return FELL_OK;
    FELL_TRY(load_core(game, err));
    g_autofree char *root = choose_addon(game, path, fallback);
    if (!root)
        return FELL_OK;
    *addon = g_hash_table_lookup(game->addons, root);
    if (*addon)
        return FELL_OK;
    fell_terrain_set *set;
    FELL_TRY(fell_terrain_set_create(game->ctx, game->core, &set, err));
    *addon = g_memdup2(
        &(fell_definitions){set, game->builtin, g_array_new(FALSE, FALSE, sizeof(fell_error))},
        sizeof **addon);
    g_hash_table_insert(game->addons, g_strdup(root), *addon);
    fell_preprocessor *preprocessor = start_skimming(game);

    const fell_status status = fell_definitions_collect(*addon, preprocessor, root, err);
    fell_preprocessor_destroy(preprocessor);
    size_t counts[2];
    fell_terrain_set_list(game->core, &counts[0]);
    fell_terrain_set_list(set, &counts[1]);
    if (game->extra && status == FELL_OK && counts[0] == counts[1]) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "no terrain is defined here that the core lacks");
        fell_error_set_file(&warning, root);
        fell_context_warn(game->ctx, &warning);
    }
    /* Terrain that was asked for by name must not go missing without a word. */
    for (size_t i = 0; game->extra && status == FELL_OK && i < (*addon)->problems->len; i++) {
        fell_error problem = g_array_index((*addon)->problems, fell_error, i);
        if (problem.status != FELL_OK) {
            problem.status = FELL_OK;
            fell_context_warn(game->ctx, &problem);
        }
    }
    return status;
}

fell_status fell_game_terrain(fell_game *game, const char *path, const char *fallback,
                              const fell_terrain_set **set, fell_error *err)
{
    fell_definitions *addon;
    FELL_TRY(load_addon(game, path, fallback, &addon, err));
    *set = game->database ? game->database : addon ? addon->set : game->core;
    return FELL_OK;
}

fell_status fell_game_report(fell_game *game, const fell_context *ctx, const char *path,
                             const char *fallback, fell_error *err)
{
    fell_definitions *addon;
    FELL_TRY(load_addon(game, path, fallback, &addon, err));
    g_autofree char *wanted = g_canonicalize_filename(path, NULL);
    for (size_t i = 0; addon && i < addon->problems->len; i++) {
        fell_error problem = g_array_index(addon->problems, fell_error, i);
        g_autofree char *file = g_canonicalize_filename(problem.file, NULL);
        fell_error_set_file(&problem, path);
        if (strcmp(file, wanted) == 0)
            fell_context_warn(ctx, &problem);
    }
    return FELL_OK;
}

bool fell_game_has_art(const fell_game *game)
{
    return game && game->data && holds(game->data, "core/terrain-graphics.cfg") &&
           holds(game->data, "core/images/terrain");
}

static fell_status load_art(fell_game *game, const char *root, const char *scenario,
                            const fell_art **art, fell_error *err)
{
    g_autofree char *key = g_strdup_printf("%s\n%s", root ? root : "", scenario ? scenario : "");
    *art = g_hash_table_lookup(game->arts, key);
    if (*art)
        return FELL_OK;
    FELL_TRY(load_core(game, err));
    const fell_art_desc desc = {game->data, game->version, game->macros, root, scenario};
    g_autoptr(GArray) problems = g_array_new(FALSE, FALSE, sizeof(fell_error));
    fell_art *loaded;
    const fell_status status = fell_art_load(game->ctx, &desc, problems, &loaded, err);
    for (size_t i = 0; i < problems->len; i++)
        fell_context_warn(game->ctx, &g_array_index(problems, fell_error, i));
    if (status == FELL_OK)
        g_hash_table_insert(game->arts, g_steal_pointer(&key), loaded);
    *art = loaded;
    return status;
}

fell_status fell_game_art(fell_game *game, const char *path, const char *scenario,
                          const fell_art **art, fell_error *err)
{
    if (!fell_game_has_art(game)) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "the game style needs Wesnoth's art, which was not found");
        fell_error_hint(
            err,
            "install the package wesnoth-1.16-data, or name the game's folder with --game-data");
        return FELL_ERROR_INPUT;
    }
    g_autofree char *root = choose_addon(game, path, NULL);
    g_mutex_lock(&game->lock);
    const fell_status status = load_art(game, root, scenario, art, err);
    g_mutex_unlock(&game->lock);
    return status;
}
