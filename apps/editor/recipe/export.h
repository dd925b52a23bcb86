/* Writes a recipe's map to a file, as `fellmap generate` would. */
#ifndef EDITOR_RECIPE_EXPORT_H
#define EDITOR_RECIPE_EXPORT_H

#include "base/page.h"
#include "recipe/generator.h"

typedef struct recipe_export recipe_export;

/* Adds "export", and "terrain-set", which changes the draft's `terrain` and calls `changed`. */
recipe_export *recipe_export_create(EditorPage *page, recipe_draft *d, void (*changed)(void *data),
                                    void *data);
void recipe_export_destroy(recipe_export *e);
/* Orders the formats by a map that the draft has given. */
void recipe_export_follow(recipe_export *e, const draft_generator *made);

#endif
