/* The functions in image paths, such as ~CROP(0,0,72,72). */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_FUNCTIONS_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_FUNCTIONS_H

#include "assets/wesnoth/graphics/image_cache.h"
#include <fellmap/grid.h>

typedef struct fell_image_call fell_image_call;

/* What the image cache looks up for a function. */
typedef enum fell_operand {
    FELL_TAKES_TEXT,
    FELL_TAKES_IMAGE,    /* As its first argument. */
    FELL_TAKES_PALETTES, /* "from>to" becomes two arguments, each a list of RRGGBB. */
    FELL_TAKES_RANGE,    /* The same, but `to` names a [color_range]. */
} fell_operand;

typedef struct fell_image_function {
    const char *name;
    guint min_arguments;
    fell_operand operand;
    /* Reads the arguments, and may change the size. False if the image stays as it is. */
    bool (*prepare)(fell_image_call *call);
    uint32_t (*pixel)(const fell_image_call *call, int32_t x, int32_t y);
} fell_image_function;

/* NULL if there is none. */
const fell_image_function *fell_image_function_find(const char *name);

/* Swaps `image` for the result. `outer_work` is that of the images that wait for this one. */
fell_status fell_image_function_apply(const fell_image_function *function, char **arguments,
                                      const fell_image *other, int64_t outer_work,
                                      fell_image **image, fell_error *err);

#endif
