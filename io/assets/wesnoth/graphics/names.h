/* The lists in graphics rules, such as "a.png:100,b[01~15].png~CROP(0,0,72,72)". */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_NAMES_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_NAMES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The first `mark` outside all brackets, or the text's end. */
const char *fell_find_outside_brackets(const char *text, char mark);

/* Gives `take` each name, with its square brackets expanded, until it returns false. */
void fell_names_each(const char *list, bool (*take)(void *user, const char *name), void *user);

/* Replaces each "@Rn" with the rotation that is `turn` further on. `rotations` may be NULL. */
char *fell_names_turn(const char *text, char *const *rotations, int turn);

#endif
