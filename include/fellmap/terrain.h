/** What a cell is made of. */
#ifndef FELL_TERRAIN_H
#define FELL_TERRAIN_H

#include <fellmap/context.h>

FELL_BEGIN_DECLS

/** The longest name of a terrain, overlay, texture or location, in bytes of UTF-8. */
#define FELL_MAX_NAME 255

/**
 * One entry of a map's palette. It has a terrain, an overlay or both. NULL or "" means none;
 * entries from a map never hold NULL.
 */
typedef struct fell_palette_entry {
    const char *terrain;
    const char *overlay;
    const char *texture;
    bool underground;
    /* From Clonk's static maps: the indices in the file, or 0, and a "Material-Texture" behind it
     * that is not the usual tunnel. */
    uint8_t index, background_index;
    const char *background;
} fell_palette_entry;

typedef struct fell_entry_text {
    char text[2 * FELL_MAX_NAME + 2];
} fell_entry_text;

/** The terrain and the overlay, joined by '^'. */
FELL_API fell_entry_text fell_entry_join(const fell_palette_entry *entry);
/** Splits at the first '^'. The entry's names live in `storage`. Overlong text is cut. */
FELL_API fell_palette_entry fell_entry_split(const char *text, fell_entry_text *storage);

/**
 * A color for the entry, as 0xAARRGGBB, from its names alone and in any letter case. Familiar
 * words such as "earth" or "lava" look the part; other names get a hue that never changes.
 */
FELL_API uint32_t fell_palette_entry_color(const fell_palette_entry *entry);

/** A list such as "G*,!,*^V*" in Wesnoth's pattern language. Names may be of any length. */
typedef struct fell_pattern fell_pattern;

/** With `any_overlay`, as in graphics rules, an item without '^' accepts any overlay. */
FELL_API fell_status fell_pattern_parse(const fell_context *ctx, const char *text, bool any_overlay,
                                        fell_pattern **pattern, fell_error *err);
FELL_API void fell_pattern_destroy(fell_pattern *pattern);
/** An empty list matches nothing. Textures play no part. */
FELL_API bool fell_pattern_matches(const fell_pattern *pattern, const fell_palette_entry *entry);

FELL_END_DECLS

#endif
