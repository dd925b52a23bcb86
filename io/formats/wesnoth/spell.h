/* What each cell of a map is written as in one dialect. */
#ifndef FELL_IO_FORMATS_WESNOTH_SPELL_H
#define FELL_IO_FORMATS_WESNOTH_SPELL_H

#include "formats/wesnoth/map_text.h"

typedef struct fell_speller {
    const fell_context *ctx;
    const fell_view *view;
    const fell_map_style *style;
    fell_rect all, written; /* The map, and the part of it that the text holds. */
    uint16_t *cells;
    char (*codes)[10]; /* For each palette entry. */
    GHashTable *names; /* From a place in `cells` to its names, each followed by a space. */
    size_t refusals;
} fell_speller;

/*
 * With `bare` the border is left out. What the dialect cannot hold goes to the context, and is an
 * error unless the style is lossy. Release `speller` whatever the outcome.
 */
fell_status fell_speller_start(fell_speller *speller, const fell_context *ctx,
                               const fell_view *view, const fell_map_style *style, bool bare,
                               fell_error *err);
void fell_speller_release(fell_speller *speller);

/* `x` and `y` count in the written part. */
const char *fell_speller_code(const fell_speller *speller, int32_t x, int32_t y);
/* "" if there are none. */
const char *fell_speller_names(const fell_speller *speller, int32_t x, int32_t y);
/* For the letter dialect: the code, or a start's digit. */
char fell_speller_letter(const fell_speller *speller, int32_t x, int32_t y);

#endif
