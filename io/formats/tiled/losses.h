/* What a Tiled map has that a flattened one lacks. */
#ifndef FELL_IO_FORMATS_TILED_LOSSES_H
#define FELL_IO_FORMATS_TILED_LOSSES_H

#include "formats/tiled/model.h"

typedef enum fell_loss {
    FELL_LOSS_HIDDEN_LAYERS,
    FELL_LOSS_COVERED_TILES,
    FELL_LOSS_FLIPS,
    FELL_LOSS_OFFSETS,
    FELL_LOSS_IMAGE_LAYERS,
    FELL_LOSS_UNNAMED_OBJECTS,
    FELL_LOSS_OUTSIDE_OBJECTS,
    FELL_LOSS_SURPLUS_OBJECTS,
    FELL_LOSS_SHAPES,
    FELL_LOSS_OBJECT_NAMES,
    FELL_LOSS_PROPERTIES,
    FELL_LOSS_ANIMATIONS,
    FELL_LOSS_COLLISIONS,
    FELL_LOSS_STRAY_TILES,
    FELL_LOSS_ICONS,
    FELL_LOSS_COUNT,
} fell_loss;

typedef struct fell_tiled_losses {
    uint64_t counts[FELL_LOSS_COUNT];
} fell_tiled_losses;

/* Adds those that show without decoding the cells. */
void fell_tiled_count_losses(const fell_tiled *tiled, fell_tiled_losses *losses);
/* The same, leaving out the files that it names. */
void fell_tiled_count_own_losses(const fell_tiled *tiled, fell_tiled_losses *losses);
/* Such as "flipped tiles". */
const char *fell_loss_name(fell_loss loss);
void fell_tiled_report_losses(const fell_context *ctx, const fell_tiled *tiled,
                              const fell_tiled_losses *losses);

void fell_tiled_warn(const fell_context *ctx, const fell_tiled *tiled, const char *format, ...)
    FELL_PRINTF(3, 4);

#endif
