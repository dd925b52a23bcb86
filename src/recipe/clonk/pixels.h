/* The layers of a map script, and the paints and masks that name their pixels. */
#ifndef FELL_RECIPE_CLONK_PIXELS_H
#define FELL_RECIPE_CLONK_PIXELS_H

#include "recipe/script/machine.h"

#include <fellmap/internal/evaluator.h>

/* In a layer, 0 is transparent and this is sky. Both end up as sky. */
#define FELL_SKY_INDEX 255
#define FELL_MAX_LAYER_SIDE 10000

/* The payload of a layer's proplist. A pixel is its foreground plus 256 times its background. */
typedef struct fell_pixel_layer {
    int32_t width, height;
    uint16_t pixels[];
} fell_pixel_layer;

static inline uint16_t fell_pixel(uint8_t foreground, uint8_t background)
{
    return (uint16_t)(foreground | background << 8);
}

/* 0 outside the layer. */
static inline uint16_t fell_pixel_at(const fell_pixel_layer *layer, int32_t x, int32_t y)
{
    return (uint32_t)x < (uint32_t)layer->width && (uint32_t)y < (uint32_t)layer->height
               ? layer->pixels[(size_t)y * (size_t)layer->width + (size_t)x]
               : 0;
}

/* NULL for any other value. */
static inline fell_pixel_layer *fell_pixel_layer_of(const fell_script_heap *heap, fell_value value)
{
    return fell_type_of(value) == FELL_TYPE_PROPLIST ? fell_script_heap_at(heap, value)->payload
                                                     : NULL;
}

/* Makes a proplist a transparent layer of this size, whether it was a layer or not. */
fell_status fell_pixel_layer_size(fell_script_heap *heap, fell_value proplist, int32_t width,
                                  int32_t height, fell_error *err);

/* Which foregrounds match: first over any other background, and then over sky. */
typedef struct fell_pixel_mask {
    bool matches[2][256];
} fell_pixel_mask;

static inline bool fell_pixel_matches(const fell_pixel_mask *mask, uint16_t pixel)
{
    return mask->matches[pixel >> 8 == FELL_SKY_INDEX][pixel & 255];
}

/* What the functions of layers share in one run. It is the program's `user`. */
typedef struct fell_drawing {
    const fell_script_hooks *hooks;
    fell_value map;
    uint8_t tunnel;
    fell_table indices; /* From names that were looked up, to 2 plus their index or to 1. */
    /* The last mask that was one string, until a new name may have changed the table. */
    fell_value mask_name;
    fell_pixel_mask mask;
    fell_table doubted;       /* The instructions that were warned of. */
    uint64_t tests;           /* Of a pixel, so far. */
    fell_evaluator evaluator; /* The reference tests every pixel, one at a time and in order. */
} fell_drawing;

/* Warns of a call that is legal but hardly meant, once, if it is in the scenario's own scripts. */
void fell_drawing_doubt(const fell_machine *m, const char *format, ...) FELL_PRINTF(2, 3);

/* Sets `index` to -1 for a name that the game does not know, and `warns` of it once. */
fell_status fell_pixel_index(fell_machine *m, fell_value name, bool warns, int32_t *index);
uint8_t fell_default_background(const fell_drawing *drawing, uint8_t index);
/* The pixel of "A", "^A" or "A:B", or -1. */
fell_status fell_pixel_paint(fell_machine *m, fell_value paint, int32_t *pixel);
fell_status fell_pixel_mask_read(fell_machine *m, fell_value value, fell_pixel_mask *mask);

/* How many tests of a pixel the script may still make. */
uint64_t fell_drawing_tests_left(const fell_machine *m);
/* Counts tests, and fails past the limit. */
fell_status fell_drawing_charge(fell_machine *m, uint64_t tests);

/* Ends with a NULL name. */
extern const fell_builtin fell_layer_functions[];

#endif
