/* Undo and redo inside the category editor. A step is the values of all fields. */
#ifndef EDITOR_DATABASE_FIELD_HISTORY_H
#define EDITOR_DATABASE_FIELD_HISTORY_H

#include "database/fields.h"

typedef struct field_history field_history;

/* The fields' present values are the first step. */
field_history *field_history_create(fields *f);
void field_history_destroy(field_history *h);

/* Adds a step if a field has changed. Typing on in one field extends the last step. */
void field_history_record(field_history *h);
/* `direction` is -1 to undo and 1 to redo. */
bool field_history_can_go(const field_history *h, int direction);
void field_history_go(field_history *h, int direction);

#endif
