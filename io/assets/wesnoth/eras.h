/* How terrain was spelled in each era. */
#ifndef FELL_IO_ASSETS_WESNOTH_ERAS_H
#define FELL_IO_ASSETS_WESNOTH_ERAS_H

#include <fellmap/internal/entry.h>
#include <fellmap/map.h>

typedef struct fell_spelling {
    const char *old, *now;
} fell_spelling;

/* Both end with a NULL. The keep's letter is not among the letters, as it has several codes. */
extern const fell_spelling fell_letters[];
extern const fell_spelling fell_unlayered_codes[];

/* NULL if the table lacks it. */
const char *fell_spelling_now(const fell_spelling *table, const char *old);
const char *fell_spelling_old(const fell_spelling *table, const char *now);
/* The old spelling of the terrain that is most like `entry`. */
const char *fell_spelling_nearest(const fell_spelling *table, const fell_palette_entry *entry);

/* Checks that each of a campaign's letters is "x=Code". */
fell_status fell_letters_check(const char *const *letters, fell_error *err);
/* The code of a letter, with a campaign's own "x=Code" first. NULL if there is none. */
const char *fell_letter_code(const char *const *campaign, char letter);
/* The letter of a code, or 0. */
char fell_code_letter(const char *const *campaign, const char *code);

/* The keep that suits the castles around a cell. `cells` holds the view's whole terrain. */
const char *fell_keep_style(const fell_view *view, const uint16_t *cells, fell_point cell);

/* What a map that has no border gets beside an edge cell. */
fell_palette_entry fell_border_for(const fell_palette_entry *edge, fell_entry_text *storage);

/* Whether a layer of the code is one that no game from 1.16 on knows, though an older one did. */
bool fell_code_is_retired(const char *code);
/* Today's name of an entry that `set` no longer knows, or deprecates. False if there is none. */
bool fell_entry_rename(const fell_terrain_set *set, const fell_palette_entry *entry,
                       bool deprecated, fell_entry_text *renamed);

#endif
