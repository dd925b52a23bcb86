/* Unit types, as far as drawing and placing a unit needs them. */
#ifndef FELL_IO_ASSETS_WESNOTH_SCENARIO_UNITS_H
#define FELL_IO_ASSETS_WESNOTH_SCENARIO_UNITS_H

#include "assets/wesnoth/wml/addon.h"

typedef struct fell_unit_types fell_unit_types;

/* The tree and `core`, which may be NULL, must outlive the table. */
fell_unit_types *fell_unit_types_create(const fell_tree *tree, const fell_unit_types *core);
void fell_unit_types_destroy(fell_unit_types *types);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_unit_types, fell_unit_types_destroy)

/*
 * `unit` is a tag with a `type`. These look at its variation and its gender, then at its type, and
 * then at the types that it is based on.
 */

/* "" if none has the key. */
const char *fell_unit_text(const fell_unit_types *types, const fell_tag *unit, const char *key);
/* The first such child, or NULL. */
const fell_tag *fell_unit_child(const fell_unit_types *types, const fell_tag *unit,
                                const char *name);

#endif
