/** Wesnoth's terrain codes, packed as the game limits them. */
#ifndef FELL_INTERNAL_CODE_H
#define FELL_INTERNAL_CODE_H

#include <fellmap/terrain.h>

/** Up to four bytes a layer, the first one highest. 0 is no layer. */
typedef struct fell_code {
    uint32_t base, overlay;
} fell_code;

/** Splits at the first '^'. False if a layer is longer than four bytes, or both are empty. */
FELL_API bool fell_code_parse(const char *text, size_t length, fell_code *code);
FELL_API void fell_code_unpack(uint32_t layer, char name[5]);

/** Wesnoth's naming conventions for one layer. */
typedef enum fell_naming {
    FELL_NAMING_OFFICIAL,  /**< A capital, then 1 to 3 small letters or the directions / | \\. */
    FELL_NAMING_CUSTOM,    /**< Holds a Y, y, Z or z, which the game leaves to add-ons. */
    FELL_NAMING_INTERNAL,  /**< Starts with '_'. */
    FELL_NAMING_IRREGULAR, /**< Loads, but follows no convention. */
    FELL_NAMING_RESERVED,  /**< Starts with a digit, or holds a character that the game reserves. */
} fell_naming;

FELL_API fell_naming fell_code_naming(uint32_t layer);

#endif
