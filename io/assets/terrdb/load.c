/* Turns a database into a terrain set, and finds its faults on the way. */
#include "assets/terrdb/database.h"

#include <fellmap/internal/entry.h>

#include <string.h>

/* The image that was decoded last, since the terrains of an atlas all name the same one. */
typedef struct image_cache {
    const char *name;
    fell_sheet_image image;
} image_cache;

typedef struct database_loader {
    const fell_database *database;
    fell_database_use use;
    int version;
    fell_terrain_set *set;
    fell_error *err;
    image_cache *cache;
} database_loader;

/* A status of FELL_OK is a warning, which only checking gives. */
static fell_status report(const database_loader *l, size_t offset, fell_error *problem)
{
    fell_error_locate(problem, &l->database->source, offset);
    if (l->use == FELL_USE_TO_CHECK)
        fell_context_warn(l->database->ctx, problem);
    else if (l->err && problem->status != FELL_OK)
        *l->err = *problem;
    return l->use == FELL_USE_TO_CHECK ? FELL_OK : problem->status;
}

static fell_status fault(const database_loader *l, fell_status status, size_t offset,
                         const char *format, ...) FELL_PRINTF(4, 5);

static fell_status fault(const database_loader *l, fell_status status, size_t offset,
                         const char *format, ...)
{
    fell_error problem;
    va_list args;
    va_start(args, format);
    fell_error_vset(&problem, status, format, args);
    va_end(args);
    return report(l, offset, &problem);
}

static size_t offset_of(const fell_ini_section *section, const char *key)
{
    const fell_ini_line *line = fell_ini_find(section, key);
    return line ? line->offset : fell_ini_offset(section);
}

static fell_status read_keys(const database_loader *l, const fell_ini_section *section,
                             fell_terrain_settings *settings)
{
    for (guint i = 0; i < section->lines->len; i++) {
        const fell_ini_line *line = section->lines->pdata[i];
        if (!line->key)
            continue;
        if (fell_key_version(line->key) > l->version) {
            fault(l, FELL_OK, line->offset, "the key '%s' is not used, since it needs version=%d",
                  line->key, fell_key_version(line->key));
            continue;
        }

        const char *trouble = fell_settings_read_key(settings, line->key, line->value);
        const char *nearest =
            l->use == FELL_USE_TO_CHECK ? fell_terrain_nearest_key(line->key) : NULL;
        if (trouble)
            FELL_TRY(fault(l, FELL_ERROR_INPUT, line->offset, "%s",
                           fell_ini_has_hash_comment(line) ? FELL_INI_HASH_FAULT : trouble));
        else if (nearest && g_ascii_strcasecmp(nearest, line->key) != 0)
            fault(l, FELL_OK, line->offset, "the key '%s' is not used; did you mean '%s'?",
                  line->key, nearest);
        else if (nearest && fell_ini_find(section, line->key) != line)
            fault(l, FELL_OK, line->offset, "'%s' is set again below, and that counts", line->key);
    }

    const fell_terrain *terrain = &settings->terrain;
    const int32_t count = fell_icon_count(terrain, FELL_GRID_SQUARE);
    if (terrain->icon_count && count && terrain->icon_count != count)
        return fault(l, FELL_ERROR_INPUT, offset_of(section, "icons"),
                     "a sheet of type %s has %d icons", fell_graphic_name(terrain->graphic), count);
    return FELL_OK;
}

static fell_status add_terrain(const database_loader *l, const fell_ini_section *section,
                               const char *lettered[128])
{
    const char *id = section->name;
    if (fell_id_fault(id))
        return fault(l, FELL_ERROR_INPUT, fell_ini_offset(section), "%s", fell_id_fault(id));
    if (fell_terrain_set_find(l->set, id))
        return fault(l, FELL_ERROR_INPUT, fell_ini_offset(section), "the id '%s' is used twice",
                     id);

    fell_terrain_settings settings = {
        .terrain = {.id = id, .key = id, .name = id + (*id == '^'), .cut_rate = 1, .fill_rate = 1}};
    FELL_TRY(read_keys(l, section, &settings));
    fell_terrain terrain = settings.terrain;
    terrain.layout = settings.sheet.layout;
    terrain.defense_aliases = terrain.move_aliases;
    if (!terrain.letter && !id[1])
        terrain.letter = id[0];
    /* Only "none" makes a ground clear, since version 1 ignored the alpha of its color. */
    if (*id != '^' && terrain.color && terrain.color >> 24 == 0 &&
        g_ascii_strcasecmp(fell_ini_get(section, "color"), "none") != 0)
        terrain.color |= 0xFF000000;

    const char **owner = &lettered[terrain.letter & 127];
    if (terrain.letter && *owner)
        FELL_TRY(fault(l, FELL_ERROR_INPUT, offset_of(section, "letter"),
                       "'%s' and '%s' cannot both have the letter '%c'", *owner, id,
                       terrain.letter));
    *owner = id;
    return fell_terrain_set_put(l->set, &terrain, l->err);
}

/* A strip of slivers can be drawn, so only checking refuses it. */
static void report_slivers(const database_loader *l, size_t offset, const fell_sheet_image *image,
                           const fell_icon_sheet *sheet)
{
    fell_error problem;
    fell_error_set(&problem, l->use == FELL_USE_TO_CHECK ? FELL_ERROR_INPUT : FELL_OK,
                   "the image is cut into slivers of %dx%d pixels, which are hardly meant",
                   sheet->width, sheet->height);
    fell_error_locate(&problem, &l->database->source, offset);
    fell_sheet_hint_at_layout(l->database->ctx, image, &problem);
    fell_context_warn(l->database->ctx, &problem);
}

static fell_status decode_into_cache(const database_loader *l, const char *name, fell_error *err)
{
    image_cache *cache = l->cache;
    if (g_strcmp0(cache->name, name) == 0)
        return FELL_OK;

    cache->name = NULL;
    fell_sheet_image_release(&cache->image);
    FELL_TRY(fell_database_decode(l->database, name, &cache->image, err));
    cache->name = name;
    return FELL_OK;
}

static fell_status add_sheet(const database_loader *l, const fell_ini_section *section,
                             const fell_terrain *terrain, fell_grid grid)
{
    const char *name = fell_ini_get(section, fell_image_keys[grid]);
    const size_t offset = offset_of(section, fell_image_keys[grid]);
    if (!*name)
        return FELL_OK;
    const fell_sheet_desc desc = grid == FELL_GRID_SQUARE && l->version > 1
                                     ? fell_section_settings(section).sheet
                                     : (fell_sheet_desc){0};

    fell_error problem;
    const fell_sheet_image *image = &l->cache->image;
    if (decode_into_cache(l, name, &problem) != FELL_OK)
        return fault(l, FELL_ERROR_INPUT, offset, "%s", problem.message);
    if (fell_terrain_set_put_image(l->set, terrain->id, grid, image, &desc, &problem) != FELL_OK) {
        if (grid == FELL_GRID_SQUARE && !desc.layout)
            fell_sheet_hint_at_layout(l->database->ctx, image, &problem);
        return report(l, offset, &problem);
    }

    const fell_icon_sheet *sheet = fell_terrain_set_sheet(l->set, terrain, grid);
    if (fell_is_sliver(sheet->width, sheet->height) && !desc.tile_size.x)
        report_slivers(l, offset, image, sheet);
    return FELL_OK;
}

static void check_sisters(const database_loader *l, const fell_ini_section *section,
                          const char *key, const char *list)
{
    g_auto(GStrv) sisters = g_strsplit(list, ",", 0);
    for (char **sister = sisters; *sister; sister++)
        if (*g_strstrip(*sister) && !fell_terrain_set_find(l->set, *sister))
            fault(l, FELL_ERROR_INPUT, offset_of(section, key),
                  "the sister '%s' is not in the database", *sister);
}

static void check_relations(const database_loader *l, const fell_ini_section *section,
                            const fell_terrain *terrain)
{
    check_sisters(l, section, "sisters", terrain->sisters);
    check_sisters(l, section, "hex_sisters", terrain->hex_sisters);

    const fell_terrain *base = fell_terrain_set_find(l->set, terrain->base);
    if (*terrain->base && !base)
        fault(l, FELL_ERROR_INPUT, offset_of(section, "base"),
              "the base '%s' is not in the database", terrain->base);
    else if (base && !fell_terrain_is_beneath(l->set, base, terrain))
        fault(l, FELL_ERROR_INPUT, offset_of(section, "base"),
              "to lie beneath '%s', '%s' needs a lower rank, and neither may be an overlay",
              terrain->id, base->id);

    fell_entry_text culprit;
    if (!fell_terrain_find_bad_alias(l->set, terrain, &culprit))
        return;
    if (strcmp(culprit.text, terrain->id) == 0)
        fault(l, FELL_ERROR_INPUT, offset_of(section, "aliases"),
              "the aliases of '%s' go around in a loop", terrain->id);
    else
        fault(l, FELL_ERROR_INPUT, offset_of(section, "aliases"),
              "the alias '%s' is not in the database", culprit.text);
}

static fell_status load(const database_loader *l)
{
    const fell_database *database = l->database;
    const char *lettered[128] = {0};
    for (guint i = 0; i < database->ini->len; i++)
        if (fell_database_section(database, i))
            FELL_TRY(add_terrain(l, fell_database_section(database, i), lettered));

    /* A hand-written file may leave these out. */
    static const fell_terrain mandatory[] = {
        {"Edge", "Edge", "Edge", .graphic = FELL_GRAPHIC_EDGE, .color = 0xFF303034},
        {"Unexplored", "Unexplored", "Unexplored", .graphic = FELL_GRAPHIC_OTHER}};
    for (size_t i = 0; i < G_N_ELEMENTS(mandatory); i++)
        if (!fell_terrain_set_find(l->set, mandatory[i].id))
            FELL_TRY(fell_terrain_set_put(l->set, &mandatory[i], l->err));
    for (guint i = 0; i < database->ini->len && l->use != FELL_USE_WITHOUT_ICONS; i++) {
        const fell_ini_section *section = fell_database_section(database, i);
        const fell_terrain *terrain = section ? fell_terrain_set_find(l->set, section->name) : NULL;
        if (!terrain || fell_database_find(database, section->name) != section)
            continue;
        if (l->use != FELL_USE_WITH_HEX_ICONS)
            FELL_TRY(add_sheet(l, section, terrain, FELL_GRID_SQUARE));
        if (l->use != FELL_USE_WITH_SQUARE_ICONS)
            FELL_TRY(add_sheet(l, section, terrain, FELL_GRID_HEX));
    }

    /* The sheets have a say in what lies beneath what, so this comes last. */
    for (guint i = 0; i < database->ini->len && l->use == FELL_USE_TO_CHECK; i++) {
        const fell_ini_section *section = fell_database_section(database, i);
        const fell_terrain *terrain = section ? fell_terrain_set_find(l->set, section->name) : NULL;
        if (terrain && fell_database_find(database, section->name) == section)
            check_relations(l, section, terrain);
    }
    return FELL_OK;
}

fell_status fell_database_terrain(const fell_database *database, fell_database_use use,
                                  fell_terrain_set **set, fell_error *err)
{
    FELL_TRY(fell_terrain_set_create(database->ctx, NULL, set, err));
    image_cache cache = {0};
    const fell_status status =
        load(&(database_loader){database, use, fell_database_version(database), *set, err, &cache});
    fell_sheet_image_release(&cache.image);
    if (status != FELL_OK)
        g_clear_pointer(set, fell_terrain_set_destroy);
    return status;
}

fell_status fell_database_load_sheet(const fell_database *database, const char *id, fell_grid grid,
                                     fell_terrain_set *set, fell_error *err)
{
    const fell_ini_section *section = fell_database_find(database, id);
    const fell_terrain *terrain = fell_terrain_set_find(set, id);
    if (!section || !terrain)
        return FELL_OK;

    image_cache cache = {0};
    const database_loader loader = {
        database, FELL_USE_WITH_ICONS, fell_database_version(database), set, err, &cache};
    const fell_status status = add_sheet(&loader, section, terrain, grid);
    fell_sheet_image_release(&cache.image);
    return status;
}

fell_status fell_database_load_terrain(const fell_context *ctx, const char *path,
                                       fell_database_use use, fell_terrain_set **set,
                                       fell_error *err)
{
    fell_database *database;
    *set = NULL;
    FELL_TRY(fell_database_open(ctx, path, &database, err));
    const fell_status status = fell_database_terrain(database, use, set, err);
    fell_database_close(database);
    return status;
}
