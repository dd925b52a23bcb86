/* Carries a terrain from a database into the category editor's fields, and from them into a copy.
 */
#ifndef EDITOR_DATABASE_TERRAIN_FORM_H
#define EDITOR_DATABASE_TERRAIN_FORM_H

#include "database/fields.h"

#include <fellmap/internal/database.h>

typedef struct terrain_form {
    const fell_database *database;
    char *original; /* NULL for a new terrain that is no copy. */
    bool is_new;
    fields *fields;
    char *offered_color; /* The last that the user did not choose, which new art replaces. */
} terrain_form;

/* The database with all the fields that it accepts, so that one fault hides no other field. */
typedef struct terrain_trial {
    fell_database *database;
    char *id; /* The terrain's, there. */
    bool is_changed;
    fell_error refusal;  /* The first, or FELL_OK. */
    const char *culprit; /* The key that caused it, or NULL. */
} terrain_trial;

void terrain_form_fill(terrain_form *t);
void terrain_form_release(terrain_form *t);
terrain_trial terrain_form_try(const terrain_form *t);
void terrain_trial_release(terrain_trial *trial);
/* Sets the fields that follow from the square sheet, as fell_database_fit_sheet does. */
fell_sheet_fit terrain_form_fit_sheet(terrain_form *t, bool is_layout_stated);

bool database_has_id(const fell_database *database, const char *id);

#endif
