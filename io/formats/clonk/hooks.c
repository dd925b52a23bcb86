#include "formats/clonk/hooks.h"

#include <string.h>

static fell_materials *materials_of(void *user)
{
    return ((const fell_hook_sources *)user)->materials;
}

static fell_clonk_pair pair_at(void *user, uint8_t index)
{
    const fell_pair *pair = &materials_of(user)->pairs[index];
    return pair->material
               ? (fell_clonk_pair){pair->material->name, pair->texture, pair->material->density}
               : (fell_clonk_pair){0};
}

static fell_status index_of(void *user, const char *name, uint8_t *index, fell_error *err)
{
    return fell_materials_index_of_pair(materials_of(user), name, "", 0, index, err);
}

static fell_status pixel_of(void *user, const fell_palette_entry *entry, uint16_t *pixel,
                            fell_error *err)
{
    uint8_t indices[2];
    FELL_TRY(fell_materials_indices(materials_of(user), entry, indices, err));
    *pixel = (uint16_t)(indices[0] | indices[1] << 8);
    return FELL_OK;
}

static fell_palette_entry entry_of(void *user, uint16_t pixel)
{
    const fell_hook_sources *sources = user;
    return fell_materials_entry(sources->materials, (uint8_t)pixel, (uint8_t)(pixel >> 8),
                                sources->settings->names);
}

static const char *material_at(void *user, size_t number)
{
    const GPtrArray *list = materials_of(user)->list;
    return number < list->len ? ((const fell_material *)list->pdata[number])->name : NULL;
}

static bool is_one_of(const char *key, const char *keys)
{
    g_auto(GStrv) list = g_strsplit(keys, " ", -1);
    return g_strv_contains((const char *const *)list, key);
}

static const char *material_setting(fell_materials *materials, const char *name, const char *key)
{
    static const char *const digits[] = {"0", "1", "2", "3", "4", "5"};
    fell_material *material;
    if (fell_materials_find(materials, name, &material, NULL) != FELL_OK)
        return NULL;
    if (strcmp(key, "Shape") == 0)
        return digits[material->shape];

    const fell_clonk_ini *file = &material->file;
    const fell_clonk_line *line =
        fell_clonk_ini_key(NULL, file, fell_clonk_ini_section(NULL, file, "Material"), key);
    if (line)
        return line->value;
    return is_one_of(key, "Density Friction DigFree BlastFree Instable Incendiary Extinguisher "
                          "Inflammable Corrosive Corrode Soil MaxAirSpeed MaxSlide WindDrift Light "
                          "Dig2ObjectRatio Blast2ObjectRatio")
               ? "0"
               : NULL;
}

/* With the defaults of the fields that the file leaves out. */
static const char *range_setting(const fell_landscape_settings *settings, const char *key)
{
    const struct {
        const char *key;
        fell_clonk_range range;
    } ranges[] = {{"MapWidth", settings->map.width},
                  {"MapHeight", settings->map.height},
                  {"MapZoom", settings->map.zoom}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        if (strcmp(key, ranges[i].key) != 0)
            continue;
        const fell_clonk_range range = ranges[i].range;
        g_autofree char *text =
            g_strdup_printf("%d,%d,%d,%d", range.base, range.spread, range.min, range.max);
        return g_string_chunk_insert_const(settings->names, text);
    }
    return NULL;
}

#define FLAGS "NoScan ExactLandscape KeepMapCreator FlatChunkShapes"

static const char *setting_text(const fell_hook_sources *sources, const char *material,
                                const char *section, const char *key)
{
    if (material)
        return material_setting(sources->materials, material, key);
    if (range_setting(sources->settings, key))
        return range_setting(sources->settings, key);

    const GPtrArray *lines = sources->file->lines;
    for (guint i = 0; lines && i < lines->len; i++) {
        const fell_clonk_line *line = lines->pdata[i];
        if (line->value && line->section && strcmp(line->name, key) == 0 &&
            (!section || strcmp(line->section->name, section) == 0))
            return line->value;
    }
    return is_one_of(key, FLAGS " LeftOpen RightOpen MapPlayerExtend") ? "0" : NULL;
}

/* The type of any other key shows in its value. */
static fell_clonk_setting setting(void *user, const char *material, const char *section,
                                  const char *key)
{
    const char *text = setting_text(user, material, section, key);
    if (is_one_of(key, FLAGS))
        return (fell_clonk_setting){text, FELL_SETTING_FLAG};

    const bool is_text = is_one_of(key, "Title Name Sky Material Liquid TextureOverlay") ||
                         (text && g_ascii_isalpha(*text) && !is_one_of(text, "true false"));
    return (fell_clonk_setting){text, is_text ? FELL_SETTING_TEXT : FELL_SETTING_NUMBERS};
}

static int match(void *user, const char *text, size_t from, const char *pattern, bool ignores_case,
                 fell_match_group groups[FELL_MAX_MATCH_GROUPS])
{
    (void)user;
    /* A pattern could otherwise backtrack for long. */
    g_autofree char *limited = g_strconcat("(*LIMIT_MATCH=100000)", pattern, NULL);
    g_autoptr(GRegex) regex =
        g_regex_new(limited, G_REGEX_RAW | (ignores_case ? G_REGEX_CASELESS : 0), 0, NULL);
    if (!regex || g_regex_get_capture_count(regex) >= FELL_MAX_MATCH_GROUPS)
        return -1;

    g_autoptr(GMatchInfo) found = NULL;
    g_autoptr(GError) problem = NULL;
    if (!g_regex_match_full(regex, text, -1, (int)from, 0, &found, &problem))
        return problem ? -1 : 0;

    const int count = g_regex_get_capture_count(regex) + 1;
    for (int i = 0; i < count; i++) {
        int start = -1;
        int end = -1;
        g_match_info_fetch_pos(found, i, &start, &end);
        groups[i] = start >= 0 && end >= start ? (fell_match_group){(size_t)start, (size_t)end}
                                               : (fell_match_group){0, 0};
    }
    return count;
}

fell_script_hooks fell_hooks_for(fell_hook_sources *sources)
{
    return (fell_script_hooks){sources,  pair_at,     index_of, pixel_of,
                               entry_of, material_at, setting,  match};
}
