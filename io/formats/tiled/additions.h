/* Notices all that a Tiled map has beyond what fellmap would write again. */
#ifndef FELL_IO_FORMATS_TILED_ADDITIONS_H
#define FELL_IO_FORMATS_TILED_ADDITIONS_H

#include "formats/tiled/losses.h"

/* An export's tileset states a checksum of its tiles and Wang sets, which shows whether they were
 * changed in Tiled. Free it with g_free. */
char *fell_tileset_checksum(const fell_node *tileset);

/* What a new export would lack, to follow "would lose", or NULL. Free it with g_free. */
char *fell_tiled_list_additions(const fell_tiled *tiled, const fell_tiled_losses *losses);

#endif
