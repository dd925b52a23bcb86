/* Changing a database's terrains. */
#include "assets/terrdb/database.h"

#include <string.h>

static const char *const id_lists[] = {"sisters", "aliases", "hex_sisters", "base"};

fell_ini_section *fell_database_section(const fell_database *database, guint index)
{
    fell_ini_section *section = database->ini->pdata[index];
    return index > 0 && section != database->head ? section : NULL;
}

fell_ini_section *fell_database_find(const fell_database *database, const char *id)
{
    for (guint i = 0; i < database->ini->len; i++) {
        fell_ini_section *section = fell_database_section(database, i);
        if (section && strcmp(section->name, id) == 0)
            return section;
    }
    return NULL;
}

const char *fell_database_id(const fell_database *database, size_t index)
{
    for (guint i = 0; i < database->ini->len; i++)
        if (fell_database_section(database, i) && index-- == 0)
            return fell_database_section(database, i)->name;
    return NULL;
}

const char *fell_database_get(const fell_database *database, const char *id, const char *key)
{
    const fell_ini_section *section = fell_database_find(database, id);
    return section ? fell_ini_get(section, key) : "";
}

fell_status fell_database_need(const fell_database *database, const char *id,
                               fell_ini_section **section, fell_error *err)
{
    *section = fell_database_find(database, id);
    if (*section)
        return FELL_OK;
    fell_suggestion suggestion = {.word = id};
    for (guint i = 0; i < database->ini->len; i++)
        if (fell_database_section(database, i))
            fell_suggestion_offer(&suggestion, fell_database_section(database, i)->name);
    fell_error_set(err, FELL_ERROR_INPUT, "the database has no terrain '%s'", id);
    if (suggestion.best)
        fell_error_hint(err, "did you mean '%s'?", suggestion.best);
    return FELL_ERROR_INPUT;
}

static fell_status check_new_id(const fell_database *database, const char *id, fell_error *err)
{
    if (fell_id_fault(id))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "'%s' cannot be an id: %s", id, fell_id_fault(id));
    return fell_database_find(database, id)
               ? FELL_FAIL(err, FELL_ERROR_INPUT, "the database already has a terrain '%s'", id)
               : FELL_OK;
}

fell_status fell_database_add(fell_database *database, const char *id, const char *original,
                              fell_error *err)
{
    fell_ini_section *copied = NULL;
    if (original)
        FELL_TRY(fell_database_need(database, original, &copied, err));
    FELL_TRY(check_new_id(database, id, err));
    /* A letter stands for one terrain only. */
    fell_ini_set(fell_ini_add(database->ini, id, copied), "letter", "");
    return FELL_OK;
}

/* With a NULL `new_id`, takes the id out. */
static void update_lists(fell_database *database, const char *id, const char *new_id)
{
    const guint lists = fell_database_version(database) > 1 ? G_N_ELEMENTS(id_lists) : 2;
    for (guint i = 0; i < lists * database->ini->len; i++) {
        fell_ini_section *section = fell_database_section(database, i / lists);
        g_auto(GStrv) items =
            g_strsplit(section ? fell_ini_get(section, id_lists[i % lists]) : "", ",", 0);
        g_autoptr(GString) list = g_string_new(NULL);
        bool changed = false;
        for (char **item = items; *item; item++) {
            const bool is_it = strcmp(g_strstrip(*item), id) == 0;
            changed |= is_it;
            if (!is_it || new_id)
                g_string_append(g_string_append(list, list->len ? "," : ""),
                                is_it ? new_id : *item);
        }
        if (changed)
            fell_ini_set(section, id_lists[i % lists], list->str);
    }
}

static void warn_about_maps(const fell_database *database, const char *id, const char *new_id)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "maps that hold '%s' are not changed, and will show it as unknown", id);

    const bool is_overlay = *id == '^';
    fell_error_advise(&warning, FELL_HINT_REPLACE_IN_MAPS, "replace it in each of them");
    fell_error_add_value(&warning, "layer", "%s", is_overlay ? "overlay" : "base");
    fell_error_add_value(&warning, "pattern", is_overlay ? "*%s" : "%s^*", id);
    fell_error_add_value(&warning, "terrain", "%s", new_id ? new_id : "ID");
    fell_context_warn(database->ctx, &warning);
}

fell_status fell_database_rename(fell_database *database, const char *id, const char *new_id,
                                 fell_error *err)
{
    fell_ini_section *section;
    FELL_TRY(fell_database_need(database, id, &section, err));
    if (fell_is_mandatory_id(id))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "every database has '%s', under that id", id);
    if (new_id)
        FELL_TRY(check_new_id(database, new_id, err));
    if (new_id)
        fell_ini_rename(section, new_id);
    else
        fell_ini_remove(database->ini, section);
    update_lists(database, id, new_id);
    warn_about_maps(database, id, new_id);
    return FELL_OK;
}

fell_status fell_database_remove(fell_database *database, const char *id, fell_error *err)
{
    return fell_database_rename(database, id, NULL, err);
}

static fell_status set_image(fell_database *database, fell_ini_section *section, const char *key,
                             const char *path, fell_error *err)
{
    g_autoptr(GBytes) bytes = NULL;
    g_autofree char *name = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fell_source source;
        FELL_TRY(fell_file_read(database->ctx, path, FELL_MAX_IMAGE_BYTES, &source, err));
        bytes = g_bytes_new_take((char *)source.text, source.size);
        name = fell_database_adopt_image(database, path, bytes);
    } else {
        FELL_TRY(fell_database_read_image(database, path, &bytes, err));
    }
    fell_ini_set(section, key, name ? name : path);
    return FELL_OK;
}

void fell_database_raise_version(fell_database *database, const char *key, const char *value)
{
    const bool is_clear =
        g_ascii_strcasecmp(key, "color") == 0 && g_ascii_strcasecmp(value, "none") == 0;
    if (*value && (fell_key_version(key) > 1 || is_clear))
        fell_ini_set(database->head, "version", G_STRINGIFY(FELL_DATABASE_VERSION));
}

fell_status fell_database_set(fell_database *database, const char *id, const char *key,
                              const char *value, fell_error *err)
{
    fell_ini_section *section;
    FELL_TRY(fell_database_need(database, id, &section, err));
    if (!*key || key[strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.")] ||
        strlen(key) > 40 || !g_utf8_validate(value, -1, NULL))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "a key is a short word, and a value is UTF-8");

    const char *fault = fell_settings_read_key(&(fell_terrain_settings){0}, key, value);
    if (fault) {
        fell_error_set(err, FELL_ERROR_INPUT, "%s=%s: %s", key, value, fault);
        fell_error_set_code(err, FELL_CODE_BAD_SETTING);
        fell_error_add_value(err, "cause", "%s", fault);
        return FELL_ERROR_INPUT;
    }

    const char *nearest = fell_terrain_nearest_key(key);
    if (*value && (!nearest || g_ascii_strcasecmp(nearest, key) != 0)) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "fellmap keeps the key '%s', but does not use it", key);
        if (nearest)
            fell_error_hint(&warning, "did you mean '%s'?", nearest);
        fell_context_warn(database->ctx, &warning);
    }
    if (*value && fell_is_image_key(key))
        return set_image(database, section, key, value, err);

    const char *layout = fell_ini_get(section, "layout");
    if (g_ascii_strcasecmp(key, "layout") == 0 && fell_is_layout(layout) &&
        g_ascii_strcasecmp(layout, value) != 0)
        fell_section_forget_cutting(section);
    fell_database_raise_version(database, key, value);
    fell_ini_set(section, key, value);
    return FELL_OK;
}
