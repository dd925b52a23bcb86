/* Notices all that a Tiled map has beyond what our export would write again. */
#ifndef FELL_IO_FORMATS_TILED_ADDITIONS_H
#define FELL_IO_FORMATS_TILED_ADDITIONS_H

#include "formats/tiled/model.h"

/* `attributes` holds names and values in turn, and ends with NULL. */
void fell_tiled_check_element(fell_tiled *tiled, const char *element,
                              const char *const *attributes);
/* `what` follows "its", as in "its comments". */
void fell_tiled_note_addition(fell_tiled *tiled, const char *what);
/* What saving the map would lose, or NULL. Free it with g_free. */
char *fell_tiled_list_additions(const fell_tiled *tiled);

#endif
