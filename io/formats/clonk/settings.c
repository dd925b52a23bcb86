#include "formats/clonk/settings.h"

#include <string.h>

#define SECTION "Landscape"

enum {
    LARGEST = 10000,
    MAX_PLAYERS = 4,
    MAX_TEXTURE_ZOOM = 64,
    EMPTY_MAXIMUM = 100,
};

typedef struct settings_reader {
    const fell_context *ctx;
    const fell_clonk_ini *file;
    const fell_clonk_line *section; /* May be NULL. */
} settings_reader;

static const fell_clonk_line *find_key(const settings_reader *r, const char *key)
{
    return fell_clonk_ini_key(r->ctx, r->file, r->section, key);
}

/* Where a key's value is, without another warning about its name. */
static size_t place_of(const settings_reader *r, const char *key)
{
    const fell_clonk_line *line = fell_clonk_ini_key(NULL, r->file, r->section, key);
    return line ? line->value_offset : 0;
}

static void warn_of_numbers(const settings_reader *r, const fell_clonk_line *line,
                            int32_t *const *numbers, size_t count)
{
    g_autoptr(GString) read = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(read, "%s%d", i ? "," : "", *numbers[i]);

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the game reads this as %s=%s", line->name, read->str);
    fell_error_locate(&warning, &r->file->source, line->value_offset);
    fell_error_hint(&warning, "%s takes %s", line->name,
                    count > 1 ? "up to four whole numbers: usual,spread,least,most"
                              : "a whole number");
    fell_context_warn(r->ctx, &warning);
}

/*
 * Fields that are left out keep what they hold. One that is no number counts as 0, and the fourth
 * as 100. The game stops at anything but a comma after a field.
 */
static void read_numbers(const settings_reader *r, const char *key, int32_t *const *numbers,
                         size_t count)
{
    const fell_clonk_line *line = find_key(r, key);
    bool is_odd = false;
    const char *at = line ? line->value : NULL;
    for (size_t i = 0; at && i < count; i++) {
        char *end;
        const int64_t number = g_ascii_strtoll(at, &end, 10);
        *numbers[i] = end == at && i == 3 ? EMPTY_MAXIMUM : (int32_t)number;
        is_odd |= end == at || number != (int32_t)number;

        at = end + strspn(end, " \t");
        is_odd |= *at && !strchr(",;#/", *at);
        at = *at == ',' ? at + 1 : NULL;
    }
    if (is_odd)
        warn_of_numbers(r, line, numbers, count);
}

static fell_clonk_range read_range(const settings_reader *r, const char *key,
                                   fell_clonk_range range)
{
    read_numbers(r, key, (int32_t *const[]){&range.base, &range.spread, &range.min, &range.max}, 4);
    return range;
}

static int32_t read_number(const settings_reader *r, const char *key, int32_t number)
{
    read_numbers(r, key, (int32_t *const[]){&number}, 1);
    return number;
}

static void warn_of_clamping(const settings_reader *r, const char *key, fell_clonk_range size)
{
    if (size.base >= size.min && size.base <= size.max)
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the game keeps %s within %d to %d, so %d counts as %d", key,
                   size.min, size.max, size.base, CLAMP(size.base, size.min, size.max));
    fell_error_locate(&warning, &r->file->source, place_of(r, key));
    fell_error_hint(&warning, "its four numbers are usual,spread,least,most");
    fell_context_warn(r->ctx, &warning);
}

static fell_status check_zoom(const settings_reader *r, fell_clonk_range zoom, fell_error *err)
{
    const int64_t lowest = (int64_t)zoom.base - ABS((int64_t)zoom.spread);
    if (CLAMP(lowest, zoom.min, zoom.max) >= 1) {
        warn_of_clamping(r, "MapZoom", zoom);
        return FELL_OK;
    }

    fell_error_set(err, FELL_ERROR_INPUT, "MapZoom can give a zoom below 1");
    fell_error_locate(err, &r->file->source, place_of(r, "MapZoom"));
    fell_error_hint(err, "its four numbers are usual,spread,least,most");
    return FELL_ERROR_INPUT;
}

static bool read_flag(const settings_reader *r, const char *key)
{
    return fell_clonk_ini_number(r->ctx, r->file, r->section, key, 0) != 0;
}

fell_status fell_settings_read(const fell_context *ctx, const fell_clonk_ini *file,
                               const fell_scenario_desc *desc, fell_materials *materials,
                               fell_landscape_settings *settings, fell_error *err)
{
    const settings_reader r = {ctx, file, fell_clonk_ini_section(ctx, file, SECTION)};
    fell_clonk_settings *map = &settings->map;
    const bool is_legacy = materials->engine == FELL_ENGINE_LEGACYCLONK;
    map->engine = materials->engine;
    map->width = read_range(&r, "MapWidth", (fell_clonk_range){100, 0, 64, 250});
    map->height = read_range(&r, "MapHeight", (fell_clonk_range){50, 0, 40, 250});
    map->zoom =
        read_range(&r, "MapZoom", (fell_clonk_range){is_legacy ? 10 : 8, 0, is_legacy ? 5 : 1, 15});
    map->width.max = map->height.max = LARGEST;
    if (desc->is_checked) {
        warn_of_clamping(&r, "MapWidth", map->width);
        warn_of_clamping(&r, "MapHeight", map->height);
    }
    map->widening = read_number(&r, "MapPlayerExtend", 0) && !desc->width
                        ? CLAMP(desc->players, 1, MAX_PLAYERS)
                        : 1;
    if (desc->width || desc->height) {
        map->width = (fell_clonk_range){desc->width, 0, desc->width, desc->width};
        map->height = (fell_clonk_range){desc->height, 0, desc->height, desc->height};
    }

    settings->is_exact = read_flag(&r, "ExactLandscape");
    settings->is_flat = !is_legacy && read_flag(&r, "FlatChunkShapes");
    const int32_t texture_zoom = is_legacy ? 0 : read_number(&r, "MaterialZoom", 0);
    if (texture_zoom > 0)
        materials->texture_zoom = MIN(texture_zoom, MAX_TEXTURE_ZOOM);

    /* This pair gets its index before any map is read. */
    const char *ground = fell_clonk_ini_text(NULL, file, r.section, "Material");
    if (*ground && materials->knows_materials && !is_legacy)
        fell_materials_index_of_pair(materials, ground, "", 0, &(uint8_t){0}, NULL);
    return desc->is_checked && !settings->is_exact ? check_zoom(&r, map->zoom, err) : FELL_OK;
}

fell_status fell_materials_admit(fell_materials *materials, const char *name, const char *texture,
                                 bool *blames_texture, fell_error *warning, fell_error *err)
{
    fell_material *material;
    *warning->message = '\0';
    FELL_TRY(fell_materials_find(materials, name, &material, err));
    if (blames_texture)
        *blames_texture = true;
    if (*texture)
        FELL_TRY(fell_materials_need_texture(materials, texture, err));

    const int turns = materials->turns;
    const uint8_t index = fell_materials_pair(materials, material, texture);
    if (*texture && materials->table && materials->knows_materials && materials->knows_textures &&
        materials->turns > turns) {
        fell_error_set(warning, FELL_OK, "TexMap.txt lacks the pair %s-%s", material->name,
                       texture);
        fell_error_hint(warning,
                        "the game gives it a free index; to keep that, add the line %d=%s-%s",
                        index, material->name, texture);
    }
    return FELL_OK;
}

static fell_status name_entry(const settings_reader *r, size_t offset, fell_materials *materials,
                              const char *text, const char *default_texture,
                              fell_landscape_settings *settings, fell_palette_entry *entry,
                              fell_error *err)
{
    const bool is_legacy = materials->engine == FELL_ENGINE_LEGACYCLONK;
    char *name = g_string_chunk_insert(settings->names, text);
    char *dash = strchr(name, '-');
    if (dash)
        *dash = '\0';
    *entry = (fell_palette_entry){name, "",
                                  dash        ? dash + 1
                                  : is_legacy ? default_texture
                                              : "",
                                  .underground = true};

    fell_error warning;
    const fell_status status =
        *name ? fell_materials_admit(materials, name, entry->texture, NULL, &warning, err)
              : FELL_FAIL(err, FELL_ERROR_INPUT, "a material's name is missing");
    if (r->file->source.text && (status != FELL_OK || *warning.message))
        fell_error_locate(status == FELL_OK ? &warning : err, &r->file->source, offset);
    FELL_TRY(status);
    if (*warning.message)
        fell_context_warn(r->ctx, &warning);

    fell_material *material;
    FELL_TRY(fell_materials_find(materials, name, &material, err));
    if (!is_legacy && material->density < FELL_DENSE)
        entry->background = g_string_chunk_insert(settings->names, text);
    return FELL_OK;
}

static fell_status read_entry(const settings_reader *r, const char *key, const char *fallback,
                              fell_materials *materials, fell_landscape_settings *settings,
                              fell_palette_entry *entry, fell_error *err)
{
    const char *value = fell_clonk_ini_text(r->ctx, r->file, r->section, key);
    return name_entry(r, place_of(r, key), materials, *value ? value : fallback, "Smooth", settings,
                      entry, err);
}

static fell_status read_veins(const settings_reader *r, fell_materials *materials,
                              fell_landscape_settings *settings, fell_error *err)
{
    fell_clonk_settings *map = &settings->map;
    g_auto(GStrv) items =
        g_strsplit(fell_clonk_ini_text(r->ctx, r->file, r->section, "Layers"), ";", -1);
    for (char **item = items; *item && map->vein_count < FELL_MAX_VEINS; item++) {
        char *count = strchr(*item, '=');
        if (!count)
            continue;
        *count++ = '\0';
        fell_clonk_vein *vein = &map->veins[map->vein_count++];
        vein->count = (int32_t)CLAMP(g_ascii_strtoll(count, NULL, 10), 0, INT32_MAX);
        FELL_TRY(name_entry(r, place_of(r, "Layers"), materials, g_strstrip(*item), "Rough",
                            settings, &vein->entry, err));
    }
    return FELL_OK;
}

static void warn_of_random(const settings_reader *r, const fell_clonk_settings *map)
{
    if (map->engine == FELL_ENGINE_OPENCLONK && map->random.max > 0 &&
        (int64_t)map->random.base + map->random.spread > 0) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK,
                       "OpenClonk has a defect with Random above 0: the ground mostly sinks flat "
                       "to its lowest level");
        fell_error_locate(&warning, &r->file->source, place_of(r, "Random"));
        fell_error_hint(&warning, "write Random=0, or shape the ground in a Landscape.txt");
        fell_context_warn(r->ctx, &warning);
    }
}

fell_status fell_settings_read_simple(const fell_context *ctx, const fell_clonk_ini *file,
                                      bool is_checked, fell_materials *materials,
                                      fell_landscape_settings *settings, fell_error *err)
{
    const settings_reader r = {ctx, file, fell_clonk_ini_section(NULL, file, SECTION)};
    fell_clonk_settings *map = &settings->map;
    map->amplitude = read_range(&r, "Amplitude", (fell_clonk_range){0, 0, 0, 100});
    map->phase = read_range(&r, "Phase", (fell_clonk_range){50, 0, 0, 100});
    map->period = read_range(&r, "Period", (fell_clonk_range){15, 0, 0, 100});
    map->random = read_range(&r, "Random", (fell_clonk_range){0, 0, 0, 100});
    map->liquid_level = read_range(&r, "LiquidLevel", (fell_clonk_range){0, 0, 0, 100});
    FELL_TRY(read_entry(&r, "Material", "Earth", materials, settings, &map->ground, err));
    FELL_TRY(read_entry(&r, "Liquid", "Water", materials, settings, &map->liquid, err));
    map->liquid.underground = map->engine == FELL_ENGINE_OPENCLONK;
    if (is_checked)
        warn_of_random(&r, map);
    return read_veins(&r, materials, settings, err);
}
