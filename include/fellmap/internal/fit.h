/** Which formats suit a map, so that a list of them can have those first. */
#ifndef FELL_INTERNAL_FIT_H
#define FELL_INTERNAL_FIT_H

#include <fellmap/generator.h>

typedef struct fell_map_traits {
    bool has_heights, has_terrain_set;
    bool has_materials;  /**< Its cells are Clonk's. */
    bool suits_any_game; /**< It can be made again in a game's own terrain. */
    const char *game;    /**< Whose terrain it has, or NULL. Static. */
    int32_t width, height;
} fell_map_traits;

/** `generator` is the one that has made the document and can make another, or NULL. */
FELL_API fell_map_traits fell_document_traits(const fell_document *document,
                                              const fell_generator *generator);

typedef enum fell_fit {
    FELL_FIT_NATIVE, /**< The format is made for such maps. */
    FELL_FIT_GOOD,
    FELL_FIT_POOR, /**< It is likely to drop a part of the map, or to refuse it. */
    FELL_FIT_NONE,
} fell_fit;

FELL_API fell_fit fell_format_fit(const fell_format *format, const fell_map_traits *traits);
/** Goes through the formats that fit at all, the best first. NULL past the last. */
FELL_API const fell_format *fell_format_by_fit(const fell_map_traits *traits, size_t index);

#endif
