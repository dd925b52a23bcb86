/* A draft's seed and other controls as a text, which outlasts the editor. */
#ifndef EDITOR_RECIPE_SETTINGS_H
#define EDITOR_RECIPE_SETTINGS_H

#include "recipe/generator.h"

char *recipe_settings_print(const recipe_draft *d);
/* Leaves the draft alone if the text is faulty. */
void recipe_settings_parse(recipe_draft *d, const char *text);

#endif
