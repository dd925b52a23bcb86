/* Merging one database into another. */
#include "assets/terrdb/database.h"

#include <string.h>

/* Images count by their contents, not by their names. */
static bool same_value(const fell_database *const databases[2],
                       const fell_ini_section *const sections[2], const char *key)
{
    g_autoptr(GBytes) ours = NULL;
    g_autoptr(GBytes) theirs = NULL;
    if (fell_is_image_key(key)) {
        fell_database_read_image(databases[0], fell_ini_get(sections[0], key), &ours, NULL);
        fell_database_read_image(databases[1], fell_ini_get(sections[1], key), &theirs, NULL);
    }
    return ours && theirs
               ? g_bytes_equal(ours, theirs)
               : strcmp(fell_ini_get(sections[0], key), fell_ini_get(sections[1], key)) == 0;
}

static void take_key(fell_database *database, fell_ini_section *ours, const fell_database *other,
                     const fell_ini_line *line)
{
    g_autoptr(GBytes) image = NULL;
    if (fell_is_image_key(line->key))
        fell_database_read_image(other, line->value, &image, NULL);
    g_autofree char *name = image ? fell_database_adopt_image(database, line->value, image) : NULL;
    fell_ini_set(ours, line->key, name ? name : line->value);
}

/*
 * Beside an image, a key on cutting it that is left out means the default. So one that only one
 * side has would spoil the other's sheet.
 */
static bool is_lone_cutting_key(const fell_ini_section *with, const fell_ini_section *without,
                                const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fell_cutting_keys); i++)
        if (g_ascii_strcasecmp(key, fell_cutting_keys[i]) == 0)
            return *fell_ini_get(with, key) && !*fell_ini_get(without, key) &&
                   *fell_ini_get(without, "image");
    return false;
}

static void report_conflict(const fell_database *database, const fell_database *other,
                            const fell_ini_section *theirs, const char *key,
                            fell_merge_side preferred)
{
    const fell_ini_line *line = fell_ini_find(theirs, key);
    fell_error conflict;
    (void)FELL_FAIL_AT(&conflict, preferred ? FELL_OK : FELL_ERROR_INPUT, &other->source,
                       line ? line->offset : fell_ini_offset(theirs),
                       "conflict over the %s of '%s', where ours has '%s'", key, theirs->name,
                       fell_database_get(database, theirs->name, key));
    fell_context_warn(database->ctx, &conflict);
}

/* Settles the keys on cutting that only ours has, and returns how many there are. */
static size_t merge_lone_keys(fell_database *database, const fell_database *other,
                              const fell_ini_section *theirs, fell_merge_side preferred)
{
    fell_ini_section *ours = fell_database_find(database, theirs->name);
    size_t conflicts = 0;
    for (size_t i = 0; ours && i < G_N_ELEMENTS(fell_cutting_keys); i++) {
        if (!is_lone_cutting_key(ours, theirs, fell_cutting_keys[i]))
            continue;
        report_conflict(database, other, theirs, fell_cutting_keys[i], preferred);
        conflicts++;
        if (preferred == FELL_MERGE_THEIRS)
            fell_ini_set(ours, fell_cutting_keys[i], "");
    }
    return conflicts;
}

/* Returns how many keys conflict. Any other key that only one side has is no conflict. */
static size_t merge_section(fell_database *database, const fell_database *other,
                            const fell_ini_section *theirs, fell_merge_side preferred,
                            bool has_layouts)
{
    fell_ini_section *ours = fell_database_find(database, theirs->name);
    const bool is_new = !ours;
    const bool keeps_cutting = has_layouts && ours && *fell_ini_get(ours, "image");
    size_t conflicts = 0;
    ours = ours ? ours : fell_ini_add(database->ini, theirs->name, theirs);
    for (guint i = 0; i < theirs->lines->len; i++) {
        const fell_ini_line *line = theirs->lines->pdata[i];
        if (!line->key || !*line->value || fell_ini_find(theirs, line->key) != line)
            continue;
        const bool has_own = (!is_new && *fell_ini_get(ours, line->key)) ||
                             (keeps_cutting && is_lone_cutting_key(theirs, ours, line->key));
        if (has_own && same_value((const fell_database *[]){database, other},
                                  (const fell_ini_section *[]){ours, theirs}, line->key))
            continue;
        if (has_own) {
            report_conflict(database, other, theirs, line->key, preferred);
            conflicts++;
        }
        if (has_own && preferred != FELL_MERGE_THEIRS)
            continue;
        take_key(database, ours, other, line);
        if (has_layouts)
            fell_database_raise_version(database, line->key, line->value);
    }
    return conflicts;
}

fell_status fell_database_merge(fell_database *database, const fell_database *other,
                                fell_merge_side preferred, fell_error *err)
{
    const bool we_have_layouts = fell_database_version(database) > 1;
    const bool they_have_layouts = fell_database_version(other) > 1;
    size_t conflicts = 0;
    for (guint i = 0; i < other->ini->len; i++) {
        const fell_ini_section *theirs = fell_database_section(other, i);
        if (theirs && we_have_layouts)
            conflicts += merge_lone_keys(database, other, theirs, preferred);
        if (theirs)
            conflicts += merge_section(database, other, theirs, preferred, they_have_layouts);
    }

    if (conflicts == 0 || preferred)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_INPUT, "nothing is merged, since the databases conflict");
    fell_error_advise(err, FELL_HINT_PREFER_SIDE, "choose the side that wins");
    return FELL_ERROR_INPUT;
}
