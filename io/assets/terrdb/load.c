/* Turns a database into a terrain set, and finds its faults on the way. */
#include "assets/terrdb/database.h"
#include "image/decode.h"

#include <fellmap/internal/entry.h>

#include <string.h>

typedef struct database_loader {
    const fell_database *database;
    fell_database_use use;
    fell_terrain_set *set;
    fell_error *err;
} database_loader;

static fell_status fault(const database_loader *l, fell_status status, size_t offset,
                         const char *format, ...) FELL_PRINTF(4, 5);

/* A `status` of FELL_OK is a warning, which only checking gives. */
static fell_status fault(const database_loader *l, fell_status status, size_t offset,
                         const char *format, ...)
{
    fell_error problem;
    va_list args;
    va_start(args, format);
    fell_error_vset(&problem, status, format, args);
    va_end(args);
    fell_error_locate(&problem, &l->database->source, offset);
    if (l->use == FELL_USE_TO_CHECK)
        fell_context_warn(l->database->ctx, &problem);
    else if (l->err && status != FELL_OK)
        *l->err = problem;
    return l->use == FELL_USE_TO_CHECK ? FELL_OK : status;
}

static size_t offset_of(const fell_ini_section *section, const char *key)
{
    const fell_ini_line *line = fell_ini_find(section, key);
    return line ? line->offset : fell_ini_offset(section);
}

static fell_status read_keys(const database_loader *l, const fell_ini_section *section,
                             fell_terrain *terrain)
{
    for (guint i = 0; i < section->lines->len; i++) {
        const fell_ini_line *line = section->lines->pdata[i];
        if (!line->key)
            continue;
        const char *trouble = fell_terrain_read_key(terrain, line->key, line->value);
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

    fell_terrain terrain = {id, id, id + (*id == '^'), .cut_rate = 1, .fill_rate = 1};
    FELL_TRY(read_keys(l, section, &terrain));
    terrain.defense_aliases = terrain.move_aliases;
    if (!terrain.letter && !id[1])
        terrain.letter = id[0];

    const char **owner = &lettered[terrain.letter & 127];
    if (terrain.letter && *owner)
        FELL_TRY(fault(l, FELL_ERROR_INPUT, offset_of(section, "letter"),
                       "'%s' and '%s' cannot both have the letter '%c'", *owner, id,
                       terrain.letter));
    *owner = id;
    return fell_terrain_set_put(l->set, &terrain, l->err);
}

static fell_status add_sheet(const database_loader *l, const fell_ini_section *section,
                             const fell_terrain *terrain, fell_grid grid)
{
    const char *name = fell_ini_get(section, fell_image_keys[grid]);
    const size_t offset = offset_of(section, fell_image_keys[grid]);
    fell_icon_sheet sheet = {.count = fell_icon_count(terrain, grid)};
    if (!*name)
        return FELL_OK;
    if (sheet.count == 0)
        return fault(l, FELL_ERROR_INPUT, offset,
                     "a terrain with an image needs a type, such as type=land");

    fell_error problem;
    g_autoptr(GBytes) bytes = NULL;
    g_autofree uint32_t *pixels = NULL;
    if (fell_database_read_image(l->database, name, &bytes, &problem) != FELL_OK ||
        fell_image_decode(bytes, &pixels, &sheet.width, &sheet.height, &problem) != FELL_OK)
        return fault(l, FELL_ERROR_INPUT, offset, "%s", problem.message);
    if (sheet.width % sheet.count != 0)
        return fault(l, FELL_ERROR_INPUT, offset,
                     "the image is %d pixels wide, which does not divide into %d icons",
                     sheet.width, sheet.count);

    sheet.width /= sheet.count;
    sheet.pixels = pixels;
    if (fell_terrain_set_put_sheet(l->set, terrain->id, grid, &sheet, &problem) != FELL_OK)
        return fault(l, problem.status, offset, "%s", problem.message);
    return FELL_OK;
}

static void check_relations(const database_loader *l, const fell_ini_section *section,
                            const fell_terrain *terrain)
{
    g_auto(GStrv) sisters = g_strsplit(terrain->sisters, ",", 0);
    for (char **sister = sisters; *sister; sister++)
        if (*g_strstrip(*sister) && !fell_terrain_set_find(l->set, *sister))
            fault(l, FELL_ERROR_INPUT, offset_of(section, "sisters"),
                  "the sister '%s' is not in the database", *sister);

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
        check_relations(l, section, terrain);
    }
    return FELL_OK;
}

fell_status fell_database_terrain(const fell_database *database, fell_database_use use,
                                  fell_terrain_set **set, fell_error *err)
{
    FELL_TRY(fell_terrain_set_create(database->ctx, NULL, set, err));
    const fell_status status = load(&(database_loader){database, use, *set, err});
    if (status != FELL_OK)
        g_clear_pointer(set, fell_terrain_set_destroy);
    return status;
}

fell_status fell_database_load_sheet(const fell_database *database, const char *id, fell_grid grid,
                                     fell_terrain_set *set, fell_error *err)
{
    const fell_ini_section *section = fell_database_find(database, id);
    const fell_terrain *terrain = fell_terrain_set_find(set, id);
    return section && terrain
               ? add_sheet(&(database_loader){database, FELL_USE_WITH_ICONS, set, err}, section,
                           terrain, grid)
               : FELL_OK;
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
