/* The cells of tile layers, in each of Tiled's encodings. */
#ifndef FELL_IO_FORMATS_TILED_CELLS_H
#define FELL_IO_FORMATS_TILED_CELLS_H

#include "formats/tiled/model.h"

/* The most cells in a band. Any row fits, also one of corners. */
#define FELL_TILED_BAND (FELL_MAX_SIDE + 1)

typedef fell_status fell_band_taker(void *user, const fell_tiled_piece *piece, fell_rect band,
                                    const uint32_t *gids, fell_error *err);

/* Hands over the pieces in order, a band of rows at a time. */
fell_status fell_tiled_decode(const fell_context *ctx, const fell_tiled *tiled,
                              const fell_tiled_piece *pieces, size_t count, fell_band_taker *take,
                              void *user, fell_error *err);

/* These are for a copy of a map. They give its tile layers' nodes their `cells`, unless they have
 * them. */
fell_status fell_tiled_decode_layer(const fell_context *ctx, fell_tiled *tiled, guint layer,
                                    fell_error *err);
fell_status fell_tiled_decode_all(const fell_context *ctx, fell_tiled *tiled, bool with_hidden,
                                  fell_error *err);

/* Writes the cells that have changed back into their nodes' text, each in its own encoding and
 * layout. A piece whose cells are still the same stays as it is. */
fell_status fell_tiled_encode(const fell_context *ctx, fell_tiled *tiled, fell_error *err);

/* A new tile layer of empty cells, in the encoding of `model`. It is not in the tree yet. */
fell_node *fell_tiled_make_layer(fell_tiled *tiled, const char *name, fell_rect area,
                                 const fell_node *model);

#endif
