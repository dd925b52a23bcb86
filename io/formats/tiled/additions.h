/* Notices all that a Tiled map has beyond what our export would write again. */
#ifndef FELL_IO_FORMATS_TILED_ADDITIONS_H
#define FELL_IO_FORMATS_TILED_ADDITIONS_H

#include "formats/tiled/model.h"

/* `attributes` holds names and values in turn, and ends with NULL. */
void fell_tiled_check_element(fell_tiled *tiled, const char *element,
                              const char *const *attributes);
/* `what` follows "its", as in "its comments". */
void fell_tiled_note_addition(fell_tiled *tiled, const char *what);

/*
 * An export's tileset states a checksum of these facts, which shows whether Tiled has changed any.
 * It is a sum, so their order does not count. Their spelling is part of the file format.
 */
#define FELL_FACT_PROPERTY "tile %d %s=%s"    /* Its id, and the property's name and value. */
#define FELL_FACT_UNLIKELY "tile %d never"    /* It has a probability of 0. */
#define FELL_FACT_COLOR "color %d %s %06x %d" /* Its number from 1, name, RGB and tile. */
#define FELL_FACT_SIDE "tile %d side %d %d"   /* Its id, the side, and the color's number. */
void fell_tiled_add_to_checksum(uint32_t *checksum, const char *format, ...) FELL_PRINTF(2, 3);

/* What saving the map would lose, or NULL. Free it with g_free. */
char *fell_tiled_list_additions(const fell_tiled *tiled);

#endif
