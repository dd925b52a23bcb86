#include "assets/wesnoth/definitions.h"

#include "assets/wesnoth/wml/layout.h"

#include <fellmap/internal/code.h>
#include <fellmap/internal/entry.h>

#include <string.h>

static void complain(fell_definitions *into, const fell_tree *tree, size_t offset,
                     fell_error_code code, fell_status status, const char *format, ...)
    FELL_PRINTF(6, 7);

static void complain(fell_definitions *into, const fell_tree *tree, size_t offset,
                     fell_error_code code, fell_status status, const char *format, ...)
{
    if (!into->problems || into->problems->len >= FELL_MAX_WML_PROBLEMS)
        return;
    fell_error problem;
    va_list args;
    va_start(args, format);
    fell_error_vset(&problem, status, format, args);
    va_end(args);
    fell_error_set_code(&problem, code);
    fell_expansion_locate(&tree->expansion, offset, &problem);
    g_array_append_val(into->problems, problem);
}

static const char *either(const fell_tag *tag, const char *key, const char *otherwise)
{
    const char *value = fell_tag_text(tag, key);
    return *value ? value : fell_tag_text(tag, otherwise);
}

static unsigned traits_of(const fell_tag *tag)
{
    static const char *const keys[] = {"gives_income", "recruit_from", "recruit_onto", "hidden"};
    static const unsigned traits[] = {FELL_TRAIT_VILLAGE, FELL_TRAIT_KEEP, FELL_TRAIT_CASTLE,
                                      FELL_TRAIT_HIDDEN};
    unsigned found = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        found |= fell_wml_is_true(fell_tag_text(tag, keys[i])) ? traits[i] : 0;
    return found;
}

/* An equal definition only adds its themes. */
static fell_status add_again(fell_definitions *into, const fell_tree *tree, size_t offset,
                             const fell_terrain *again, fell_terrain first, fell_error *err)
{
    if (strcmp(first.key, again->key) != 0 ||
        strcmp(first.move_aliases, again->move_aliases) != 0 ||
        strcmp(first.defense_aliases, again->defense_aliases) != 0 ||
        first.traits != again->traits) {
        complain(into, tree, offset, FELL_CODE_TERRAIN_DEFINITION, FELL_OK,
                 "'%s' is already defined differently, so the game ignores this definition",
                 again->id);
        return FELL_OK;
    }

    g_autoptr(GString) themes = g_string_new(first.themes);
    g_auto(GStrv) had = g_strsplit(first.themes, ",", 0);
    g_auto(GStrv) more = g_strsplit(again->themes, ",", 0);
    for (char **theme = more; *theme; theme++)
        if (!g_strv_contains((const char *const *)had, *theme))
            g_string_append_printf(themes, "%s%s", themes->len ? "," : "", *theme);
    first.themes = themes->str;
    return fell_terrain_set_put(into->set, &first, err);
}

static void check_naming(fell_definitions *into, const fell_tree *tree,
                         const fell_attribute *string, fell_code code)
{
    const fell_naming naming = fell_code_naming(code.overlay ? code.overlay : code.base);
    if (naming == FELL_NAMING_RESERVED)
        complain(into, tree, string->offset, FELL_CODE_TERRAIN_NAMING, FELL_OK,
                 "'%s' starts with a digit or holds a reserved character; use letters, and / | \\ "
                 "for directions",
                 string->value);
    else if (naming != FELL_NAMING_CUSTOM && !(code.base && code.overlay))
        complain(into, tree, string->offset, FELL_CODE_TERRAIN_NAMING, FELL_OK,
                 "'%s' has no Y, y, Z or z, so a later version of the game may take this code",
                 string->value);
}

static fell_status add_terrain(fell_definitions *into, const fell_tree *tree, const fell_tag *tag,
                               fell_error *err)
{
    const fell_attribute *string = fell_tag_find(tag, "string");
    fell_code code;
    if (!string || !fell_code_parse(string->value, strlen(string->value), &code)) {
        complain(into, tree, string ? string->offset : tag->offset, FELL_CODE_TERRAIN_DEFINITION,
                 FELL_ERROR_INPUT,
                 "a terrain type needs a string= with up to 4 characters a layer");
        return FELL_OK;
    }

    const fell_terrain *look = fell_terrain_set_find(into->looks, string->value);
    const char *letter = fell_tag_text(tag, "char");
    const fell_terrain terrain = {
        .id = string->value,
        .key = fell_tag_text(tag, "id"),
        .name = either(tag, "editor_name", "name"),
        .themes = either(tag, "editor_group", "theme"),
        .move_aliases = either(tag, "mvt_alias", "aliasof"),
        .defense_aliases = either(tag, "def_alias", "aliasof"),
        .default_base = fell_tag_text(tag, "default_base"),
        .color = look ? look->color : 0,
        .traits = traits_of(tag) | (look ? look->traits & FELL_TRAIT_DEPRECATED : 0),
        .letter = (char)(*letter || !look ? *letter : look->letter),
    };
    const fell_terrain *first = fell_terrain_set_find(into->set, terrain.id);
    if (first && into->others && g_hash_table_contains(into->others, terrain.id))
        return FELL_OK;
    if (first)
        return add_again(into, tree, string->offset, &terrain, *first, err);
    check_naming(into, tree, string, code);
    return fell_terrain_set_put(into->set, &terrain, err);
}

static fell_status add_rates(fell_definitions *into, const fell_tag *table, fell_rate rate,
                             fell_error *err)
{
    const char *movement = fell_tag_text(table->parent, "name");
    for (const fell_attribute *at = table->attributes; at && *movement; at = at->next) {
        char *end;
        const int64_t value = g_ascii_strtoll(at->value, &end, 10);
        if (end != at->value && fell_tag_find(table, at->key) == at)
            FELL_TRY(fell_terrain_set_put_rate(into->set, movement, at->key, rate,
                                               (int32_t)CLAMP(value, -1000, 1000), err));
    }
    return FELL_OK;
}

static bool defines_terrain(const fell_tag *tag)
{
    return fell_tag_is(tag, "terrain_type") ||
           (fell_tag_is(tag, "terrain") && fell_tag_find(tag, "string"));
}

static fell_status add_tags(fell_definitions *into, const fell_tree *tree, fell_error *err)
{
    for (size_t i = 1; i < tree->tags->len; i++) {
        const fell_tag *tag = tree->tags->pdata[i];
        const bool is_costs = strcmp(tag->name, "movement_costs") == 0;
        if (defines_terrain(tag))
            FELL_TRY(add_terrain(into, tree, tag, err));
        else if (strcmp(tag->name, "movetype") == 0 && *fell_tag_text(tag, "name"))
            /* So that it exists even if it can go nowhere. */
            FELL_TRY(fell_terrain_set_put_rate(into->set, fell_tag_text(tag, "name"), "",
                                               FELL_RATE_COST, FELL_IMPASSABLE, err));
        else if (strcmp(tag->parent->name, "movetype") == 0 &&
                 (is_costs || strcmp(tag->name, "defense") == 0))
            FELL_TRY(add_rates(into, tag, is_costs ? FELL_RATE_COST : FELL_RATE_EXPOSURE, err));
    }
    return FELL_OK;
}

static void check_aliases(fell_definitions *into, const fell_tree *tree)
{
    for (size_t i = 1; i < tree->tags->len; i++) {
        const fell_tag *tag = tree->tags->pdata[i];
        const fell_terrain *terrain =
            defines_terrain(tag) ? fell_terrain_set_find(into->set, fell_tag_text(tag, "string"))
                                 : NULL;
        fell_entry_text culprit;
        if (!terrain || !fell_terrain_find_bad_alias(into->set, terrain, &culprit))
            continue;
        const fell_attribute *aliases = fell_tag_find(tag, "aliasof");
        const size_t offset = aliases ? aliases->offset : tag->offset;
        if (strcmp(culprit.text, terrain->id) == 0)
            complain(into, tree, offset, FELL_CODE_TERRAIN_DEFINITION, FELL_OK,
                     "the aliases of '%s' go around in a loop", terrain->id);
        else
            complain(into, tree, offset, FELL_CODE_TERRAIN_DEFINITION, FELL_OK,
                     "'%s' is an alias of '%s', which is not defined", terrain->id, culprit.text);
    }
}

/* Before 1.5 a definition had the tag that is now the action which changes hexes. */
static const char *const defining[] = {"[terrain_type]", "[movetype]", "symbol_image", "aliasof",
                                       NULL};

fell_status fell_definitions_read_core(const fell_context *ctx, fell_definitions *into,
                                       fell_core *core, fell_error *err)
{
    static const char *const names[] = {"core/terrain.cfg", "core/units.cfg"};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && fell_folder_holds(fell_core_data(core), names[i]);
         i++) {
        g_auto(fell_tree) tree = {0};
        FELL_TRY(fell_core_read(ctx, core, (fell_core_use){0}, names[i],
                                (fell_wml_filter){.is_shallow = true}, &tree, err));
        FELL_TRY(add_tags(into, &tree, err));
    }
    return FELL_OK;
}

typedef struct collector {
    fell_definitions *into;
    GPtrArray *builds;
} collector;

static fell_status collect(const fell_context *ctx, void *user, fell_build **build, fell_error *err)
{
    (void)ctx;
    const collector *c = user;
    const fell_tree *tree = &(*build)->tree;
    g_array_append_vals(c->into->problems, (*build)->problems->data, (*build)->problems->len);
    FELL_TRY(add_tags(c->into, tree, err));

    /* Two campaigns may each have their own meaning for a code. The first one counts here. */
    for (size_t i = 1; !(*build)->stray && i < tree->tags->len; i++)
        if (defines_terrain(tree->tags->pdata[i]))
            g_hash_table_add(c->into->others,
                             (void *)fell_tag_text(tree->tags->pdata[i], "string"));
    g_ptr_array_add(c->builds, g_steal_pointer(build));
    return FELL_OK;
}

fell_status fell_definitions_read_addon(const fell_context *ctx, fell_definitions *into,
                                        fell_addon *addon, fell_error *err)
{
    g_autoptr(GPtrArray) builds =
        g_ptr_array_new_with_free_func((GDestroyNotify)fell_build_destroy);
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    const fell_addon_query query = {.filter.wanted = defining,
                                    .with_editor = true,
                                    .visit = collect,
                                    .user = &(collector){into, builds}};
    fell_error fault;
    into->others = others;
    const fell_status status = fell_addon_read(ctx, addon, &query, &fault);
    into->others = NULL;
    if (status == FELL_ERROR_LIMIT)
        g_array_append_val(into->problems, fault);
    else if (status != FELL_OK)
        return err ? (*err = fault).status : status;

    for (size_t i = 0; i < builds->len; i++)
        check_aliases(into, &((const fell_build *)builds->pdata[i])->tree);
    return FELL_OK;
}
