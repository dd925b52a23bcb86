/* Decoding a layer's cells, a band of rows at a time. */
#ifndef FELL_IO_FORMATS_TILED_CELLS_H
#define FELL_IO_FORMATS_TILED_CELLS_H

#include "formats/tiled/model.h"

/* The most cells in a band. Any row fits. */
#define FELL_TILED_BAND FELL_MAX_SIDE

typedef fell_status fell_band_taker(void *user, const fell_tiled_piece *piece, fell_rect band,
                                    const uint32_t *gids, fell_error *err);

/* Hands over all pieces in order. That uses their text up. */
fell_status fell_tiled_decode(fell_tiled *tiled, fell_band_taker *take, void *user,
                              fell_error *err);

#endif
