#include "database/terrain_form.h"

#include "database/sample.h"

#define FIRST_COLOR "#7a9a5a"

bool database_has_id(const fell_database *database, const char *id)
{
    const char *other;
    for (size_t i = 0; (other = fell_database_id(database, i)); i++)
        if (g_str_equal(other, id))
            return true;
    return false;
}

static char *first_id(const terrain_form *t)
{
    const char *stem = t->original ? t->original : "Terrain";
    char *id = g_strdup(stem);
    for (int number = 2; t->is_new && database_has_id(t->database, id); number++) {
        g_free(id);
        id = g_strdup_printf("%s%d", stem, number);
    }
    return id;
}

/* A letter stands for one terrain only, so a copy starts without. */
static const char *first_value(const terrain_form *t, const char *key)
{
    return !t->original || g_str_equal(key, TEMPLATE_FIELD) ||
                   (t->is_new && g_str_equal(key, "letter"))
               ? ""
               : fell_database_get(t->database, t->original, key);
}

void terrain_form_fill(terrain_form *t)
{
    g_autofree char *id = first_id(t);
    fields_set(t->fields, "id", id);
    for (size_t i = 1; fields_key(i); i++)
        fields_set(t->fields, fields_key(i), first_value(t, fields_key(i)));

    if (!t->original) {
        fields_set(t->fields, "type", fell_graphic_name(FELL_GRAPHIC_LAND));
        fields_set(t->fields, "color", FIRST_COLOR);
        t->offered_color = g_strdup(FIRST_COLOR);
    }
    if (!t->is_new && fell_is_mandatory_id(id))
        g_object_set(fields_find(t->fields, "id"), "sensitive", FALSE, "tooltip-text",
                     "Every database has this terrain, under this id", NULL);
}

void terrain_form_release(terrain_form *t)
{
    fields_destroy(t->fields);
    g_free(t->original);
    g_free(t->offered_color);
}

static void refuse(terrain_trial *trial, const char *key, const fell_error *fault)
{
    if (trial->refusal.status != FELL_OK)
        return;
    trial->refusal = *fault;
    trial->culprit = key;
}

/* Starts the trial afresh. */
static fell_status try_id(const terrain_form *t, const char *id, terrain_trial *trial,
                          fell_error *err)
{
    terrain_trial_release(trial);
    trial->database = fell_database_copy(t->database);
    trial->id = g_strdup(id);
    trial->is_changed = t->is_new || !g_str_equal(id, t->original);

    if (!trial->is_changed)
        return FELL_OK;
    return t->is_new ? fell_database_add(trial->database, id, t->original, err)
                     : fell_database_rename(trial->database, t->original, id, err);
}

/* Keys that the user left alone keep their lines and comments, unless a new layout removed them. */
static void try_key(const terrain_form *t, size_t index, terrain_trial *trial)
{
    const char *key = fields_key(index);
    const char *value = fields_get(t->fields, key);
    const bool is_removed = *value && !*fell_database_get(trial->database, trial->id, key);
    if (g_str_equal(value, first_value(t, key)) && !is_removed)
        return;

    fell_error fault;
    trial->is_changed = true;
    if (g_str_equal(key, TEMPLATE_FIELD) ||
        fell_database_set(trial->database, trial->id, key, value, &fault) == FELL_OK)
        return;

    /* The database names a refused value by its key, and the user sees a label. */
    fell_error worded;
    fell_error_set(&worded, fault.status, "%s: %s", fields_label(index),
                   fault.code == FELL_CODE_BAD_SETTING ? fell_error_value(&fault, "cause")
                                                       : fault.message);
    refuse(trial, key, &worded);
}

terrain_trial terrain_form_try(const terrain_form *t)
{
    terrain_trial trial = {0};
    fell_error fault;
    if (try_id(t, fields_get(t->fields, "id"), &trial, &fault) != FELL_OK) {
        g_autofree char *id = first_id(t);
        refuse(&trial, "id", &fault);
        try_id(t, id, &trial, NULL);
    }

    for (size_t i = 1; fields_key(i); i++)
        try_key(t, i, &trial);

    if (fell_database_start_table(trial.database, trial.id, &fault) != FELL_OK)
        refuse(&trial, "tile_size", &fault);
    if (*fields_get(t->fields, TEMPLATE_FIELD) &&
        fell_database_add_template(trial.database, trial.id, &fault) != FELL_OK)
        refuse(&trial, NULL, &fault);
    return trial;
}

void terrain_trial_release(terrain_trial *trial)
{
    g_clear_pointer(&trial->database, fell_database_close);
    g_clear_pointer(&trial->id, g_free);
}

fell_sheet_fit terrain_form_fit_sheet(terrain_form *t, bool is_layout_stated)
{
    terrain_trial trial = terrain_form_try(t);
    const char *color = fields_get(t->fields, "color");
    const bool has_own_color = *color && g_strcmp0(color, t->offered_color) != 0;
    if (!has_own_color)
        fell_database_set(trial.database, trial.id, "color", "", NULL);

    /* A failure leaves it without a layout, and the next trial says why. */
    fell_sheet_fit fit;
    g_autoptr(fell_database) before = fell_database_copy(trial.database);
    fell_database_fit_sheet(trial.database, trial.id, is_layout_stated, &fit, NULL);

    for (size_t i = 1; fields_key(i); i++) {
        const char *value = fell_database_get(trial.database, trial.id, fields_key(i));
        if (!g_str_equal(value, fell_database_get(before, trial.id, fields_key(i))))
            fields_set(t->fields, fields_key(i), value);
    }
    if (!has_own_color) {
        g_free(t->offered_color);
        t->offered_color = g_strdup(fields_get(t->fields, "color"));
    }

    terrain_trial_release(&trial);
    return fit;
}
