#include "assets/clonk/scripts.h"

#include "assets/clonk/strings.h"

#include <fellmap/internal/work.h>

#include <string.h>

#define DEFAULT_PACK "Objects.ocd"

enum {
    PACKS = 10,
    MAX_DEPTH = 32,
    MAX_GROUPS = 50000,
    MAX_ALL_BYTES = 64 << 20,
};

typedef struct script_loader {
    const fell_context *ctx;
    const fell_scripts_desc *desc;
    fell_scenario_scripts *scripts;
    fell_error *err;
    bool with_game, is_own;
    GHashTable *definitions; /* From an id to one more than the index of its unit. */
    char **skipped;          /* Ids. */
    size_t group_count, bytes;
} script_loader;

static fell_status parse(script_loader *l, const GPtrArray *listing, const fell_source *source,
                         fell_script **script)
{
    g_autoptr(GString) replaced = NULL;
    if (memchr(source->text, '$', source->size)) {
        g_autoptr(GHashTable) strings = NULL;
        FELL_TRY(fell_clonk_strings_read(l->ctx, l->desc->groups, listing, &strings, l->err));
        replaced = fell_clonk_strings_replace(strings, source->text, source->size);
    }

    const size_t size = replaced ? replaced->len : source->size;
    l->bytes += size;
    if (l->bytes > MAX_ALL_BYTES)
        return FELL_FAIL(l->err, FELL_ERROR_LIMIT,
                         "the scenario's scripts are past the limit of %d MiB",
                         MAX_ALL_BYTES >> 20);
    if (l->is_own)
        FELL_TRY(fell_file_refuse_utf16(source, l->err));

    FELL_TRY(fell_script_parse(l->ctx, replaced ? replaced->str : source->text, size, source->name,
                               script, l->err));
    g_ptr_array_add(l->scripts->loaded, *script);
    return FELL_OK;
}

/* A `path` of NULL gives no script. `listing` is that of its group. */
static fell_status load_script(script_loader *l, const GPtrArray *listing, const char *path,
                               fell_script **script)
{
    *script = NULL;
    if (!path)
        return FELL_OK;

    fell_source source;
    FELL_TRY(
        fell_groups_read(l->ctx, l->desc->groups, path, FELL_MAX_SCRIPT_BYTES, &source, l->err));
    const fell_status status = parse(l, listing, &source, script);
    fell_file_release(&source);
    return status;
}

static void add_unit(const script_loader *l, const fell_script *script, fell_script_role role,
                     const char *id)
{
    const fell_script_unit unit = {script, role, id, l->is_own};
    if (script || id)
        g_array_append_val(l->scripts->units, unit);
}

static fell_status add_script(script_loader *l, const GPtrArray *listing, const char *path,
                              fell_script_role role)
{
    fell_script *script;
    FELL_TRY(load_script(l, listing, path, &script));
    add_unit(l, script, role, NULL);
    return FELL_OK;
}

/* `path` may be NULL. */
static fell_status add_system(script_loader *l, const char *path)
{
    g_autoptr(GPtrArray) listing = NULL;
    if (path)
        FELL_TRY(fell_groups_list(l->ctx, l->desc->groups, path, &listing, l->err));
    for (guint i = 0; listing && i < listing->len; i++)
        if (fell_path_ends_in(listing->pdata[i], ".c"))
            FELL_TRY(add_script(l, listing, listing->pdata[i], FELL_ROLE_SYSTEM));
    return FELL_OK;
}

/* A later definition replaces an earlier one of its id, whose unit is left empty. */
static fell_status add_definition(script_loader *l, const GPtrArray *listing, bool *is_definition)
{
    g_auto(fell_clonk_ini) core = {0};
    FELL_TRY(fell_clonk_ini_read(l->ctx, l->desc->groups, fell_listing_find(listing, "DefCore.txt"),
                                 &core, l->err));
    const fell_context *told = l->is_own ? l->ctx : NULL;
    const char *id =
        fell_clonk_ini_text(told, &core, fell_clonk_ini_section(told, &core, "DefCore"), "id");
    *is_definition = *id;
    if (!*id || g_strv_contains((const char *const *)l->skipped, id))
        return FELL_OK;

    fell_script *script;
    FELL_TRY(load_script(l, listing, fell_listing_find(listing, "Script.c"), &script));
    GArray *units = l->scripts->units;
    const guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(l->definitions, id));
    if (earlier)
        g_array_index(units, fell_script_unit, earlier - 1) = (fell_script_unit){0};

    char *kept = g_string_chunk_insert(l->scripts->ids, id);
    add_unit(l, script, FELL_ROLE_DEFINITION, kept);
    g_hash_table_insert(l->definitions, kept, GSIZE_TO_POINTER((gsize)units->len));
    return FELL_OK;
}

static fell_status add_pack(script_loader *l, const char *path, int depth);

static fell_status add_inner_packs(script_loader *l, const GPtrArray *listing, int depth)
{
    for (guint i = 0; i < listing->len; i++)
        if (fell_path_ends_in(listing->pdata[i], ".ocd"))
            FELL_TRY(add_pack(l, listing->pdata[i], depth + 1));
    return FELL_OK;
}

static fell_status add_pack(script_loader *l, const char *path, int depth)
{
    if (depth > MAX_DEPTH || ++l->group_count > MAX_GROUPS) {
        fell_error_set(l->err, FELL_ERROR_LIMIT,
                       "the definitions are past the limit of %d groups, or of %d levels",
                       MAX_GROUPS, MAX_DEPTH);
        fell_error_set_file(l->err, path);
        return FELL_ERROR_LIMIT;
    }
    if (fell_context_canceled(l->ctx))
        return FELL_FAIL_CANCELED(l->err);

    g_autoptr(GPtrArray) listing = NULL;
    bool is_definition;
    FELL_TRY(fell_groups_list(l->ctx, l->desc->groups, path, &listing, l->err));
    FELL_TRY(add_definition(l, listing, &is_definition));
    FELL_TRY(add_inner_packs(l, listing, depth));
    return is_definition ? FELL_OK : add_system(l, fell_listing_find(listing, "System.ocg"));
}

static bool is_the_games(const char *pack)
{
    return g_ascii_strncasecmp(pack, DEFAULT_PACK, strlen(DEFAULT_PACK)) == 0 ||
           g_ascii_strncasecmp(pack, "Decoration.ocd", strlen("Decoration.ocd")) == 0;
}

static void warn_of_missing(const script_loader *l, const fell_clonk_line *line, const char *name)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the scripts go without %s, which was not found", name);
    if (line)
        fell_error_locate(&warning, &l->desc->settings->source, line->value_offset);
    else
        fell_error_set_file(&warning, l->desc->folder);
    fell_error_advise(&warning, FELL_HINT_NAME_CLONK_DATA,
                      "install OpenClonk, or name the folder that holds it");
    fell_context_warn(l->ctx, &warning);
}

static fell_status add_named_packs(script_loader *l)
{
    const fell_scripts_desc *desc = l->desc;
    const fell_context *told = l->with_game ? l->ctx : NULL;
    const fell_clonk_line *section = fell_clonk_ini_section(told, desc->settings, "Definitions");
    if (fell_clonk_ini_number(told, desc->settings, section, "LocalOnly", 0))
        return FELL_OK;

    for (int number = 1; number <= PACKS; number++) {
        g_autofree char *key = g_strdup_printf("Definition%d", number);
        const fell_clonk_line *line = fell_clonk_ini_key(told, desc->settings, section, key);
        const char *name = number == 1 ? DEFAULT_PACK : "";
        name = line ? line->value : name;
        if (!*name || (!l->with_game && is_the_games(name)))
            continue;

        g_autofree char *path = fell_clonk_find_data(desc->game_data, desc->folder, name);
        if (path)
            FELL_TRY(add_pack(l, path, 0));
        else if (l->with_game)
            warn_of_missing(l, line, name);
    }
    return FELL_OK;
}

/* Those of the folders around the scenario that have any, from the outermost in. */
static fell_status add_parents(script_loader *l)
{
    g_autoptr(GPtrArray) parents = fell_scenario_list_parents(l->desc->folder);
    for (guint i = parents->len; i-- > 0;) {
        g_autoptr(GPtrArray) listing = NULL;
        FELL_TRY(fell_groups_list(l->ctx, l->desc->groups, parents->pdata[i], &listing, l->err));
        bool has_packs = false;
        for (guint n = 0; n < listing->len; n++)
            has_packs |= fell_path_ends_in(listing->pdata[n], ".ocd");
        if (has_packs)
            FELL_TRY(add_pack(l, parents->pdata[i], 0));
    }
    return FELL_OK;
}

static fell_status add_scenario_script(script_loader *l)
{
    const fell_scripts_desc *desc = l->desc;
    add_unit(l, desc->script, FELL_ROLE_SCENARIO, NULL);
    return add_script(l, desc->listing,
                      desc->script ? NULL : fell_listing_find(desc->listing, "Script.c"),
                      FELL_ROLE_SCENARIO);
}

static fell_status add_own(script_loader *l)
{
    const fell_scripts_desc *desc = l->desc;
    FELL_TRY(add_inner_packs(l, desc->listing, 0));
    FELL_TRY(add_scenario_script(l));

    fell_script *map_script;
    FELL_TRY(desc->map_script
                 ? parse(l, desc->listing, desc->map_script, &map_script)
                 : load_script(l, desc->listing, fell_listing_find(desc->listing, "Map.c"),
                               &map_script));
    add_unit(l, map_script, FELL_ROLE_MAP, NULL);
    return add_system(l, fell_listing_find(desc->listing, "System.ocg"));
}

static char **list_skipped(const fell_clonk_ini *settings)
{
    const fell_clonk_line *section = fell_clonk_ini_section(NULL, settings, "Definitions");
    char **ids = g_strsplit(fell_clonk_ini_text(NULL, settings, section, "SkipDefs"), ";", -1);
    for (char **id = ids; *id; id++)
        g_strstrip(g_strdelimit(*id, "=", '\0'));
    return ids;
}

static fell_status load(const fell_context *ctx, const fell_scripts_desc *desc, bool with_game,
                        fell_scenario_scripts *scripts, fell_error *err)
{
    g_autoptr(GHashTable) definitions = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) skipped = list_skipped(desc->settings);
    script_loader l = {.ctx = ctx,
                       .desc = desc,
                       .scripts = scripts,
                       .err = err,
                       .with_game = with_game,
                       .is_own = desc->is_alone,
                       .definitions = definitions,
                       .skipped = skipped};
    *scripts =
        (fell_scenario_scripts){g_array_new(FALSE, FALSE, sizeof(fell_script_unit)),
                                g_ptr_array_new_with_free_func((GDestroyNotify)fell_script_destroy),
                                g_string_chunk_new(4096)};
    if (desc->is_alone)
        return add_scenario_script(&l);

    g_autofree char *system =
        with_game ? fell_clonk_find_data(desc->game_data, desc->folder, "System.ocg") : NULL;
    FELL_TRY(add_system(&l, system));
    FELL_TRY(add_named_packs(&l));
    FELL_TRY(add_parents(&l));
    l.is_own = true;
    return add_own(&l);
}

static bool has_map_function(const fell_scenario_scripts *scripts)
{
    for (guint i = 0; i < scripts->units->len; i++) {
        const fell_script *script = g_array_index(scripts->units, fell_script_unit, i).script;
        if (script && fell_script_has_function(script, "InitializeMap"))
            return true;
    }
    return false;
}

fell_status fell_scenario_scripts_load(const fell_context *ctx, const fell_scripts_desc *desc,
                                       fell_scenario_scripts *scripts, fell_error *err)
{
    const bool needs_all =
        desc->needs_all || desc->map_script || fell_listing_find(desc->listing, "Map.c");
    FELL_TRY(load(ctx, desc, needs_all, scripts, err));
    if (needs_all || desc->is_alone || !has_map_function(scripts))
        return FELL_OK;

    fell_scenario_scripts_release(scripts);
    return load(ctx, desc, true, scripts, err);
}

void fell_scenario_scripts_release(fell_scenario_scripts *scripts)
{
    g_clear_pointer(&scripts->units, g_array_unref);
    g_clear_pointer(&scripts->loaded, g_ptr_array_unref);
    g_clear_pointer(&scripts->ids, g_string_chunk_free);
}
