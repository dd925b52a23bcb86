/** Palette entries, which say what a cell is made of, and the patterns that select them. */
#ifndef FELL_TERRAIN_H
#define FELL_TERRAIN_H

#include <fellmap/context.h>

FELL_BEGIN_DECLS

/** The longest name of a terrain, overlay, texture or location, in bytes of UTF-8. */
#define FELL_MAX_NAME 255

/**
 * One kind of cell in a map's palette. It has a base terrain, an overlay or both. NULL or "" means
 * none; entries that come from a map never hold NULL.
 */
typedef struct fell_palette_entry {
    const char *terrain;
    const char *overlay;
    const char *texture;
    bool underground;
    /**
     * For Clonk's static maps: the color indices of foreground and background in the file, or 0.
     */
    uint8_t index, background_index;
    /** The "Material-Texture" behind a Clonk cell, if that is not the usual tunnel. */
    const char *background;
} fell_palette_entry;

/** A buffer for a terrain code, such as "Gg^Fp". */
typedef struct fell_entry_text {
    char text[2 * FELL_MAX_NAME + 2];
} fell_entry_text;

/** Returns an entry's terrain code: its terrain and its overlay, joined by '^'. */
FELL_API fell_entry_text fell_entry_join(const fell_palette_entry *entry);
/**
 * Parses a terrain code such as "Gg^Fp" into an entry, by splitting it at the first '^'. The
 * entry's names point into `storage`. Text that is too long is truncated.
 */
FELL_API fell_palette_entry fell_entry_split(const char *text, fell_entry_text *storage);

/**
 * Picks a color for an entry from its names alone, as 0xAARRGGBB. Familiar words such as "earth" or
 * "lava" get a fitting color, in any letter case. Other names get an arbitrary hue that never
 * changes.
 */
FELL_API uint32_t fell_palette_entry_color(const fell_palette_entry *entry);

/**
 * A list with wildcards that selects terrain, such as "G*,!,*^V*". The syntax is Wesnoth's, but
 * names may be of any length.
 */
typedef struct fell_pattern fell_pattern;

/**
 * Creates a pattern from a copy of `text`. With `any_overlay`, an item without '^' accepts any
 * overlay, as in Wesnoth's graphics rules. Free it with fell_pattern_destroy.
 */
FELL_API fell_status fell_pattern_parse(const fell_context *ctx, const char *text, bool any_overlay,
                                        fell_pattern **pattern, fell_error *err);
/** Frees a pattern. Accepts NULL. */
FELL_API void fell_pattern_destroy(fell_pattern *pattern);
/**
 * Tests whether a pattern selects an entry. An empty list matches nothing, and textures are
 * ignored.
 */
FELL_API bool fell_pattern_matches(const fell_pattern *pattern, const fell_palette_entry *entry);

FELL_END_DECLS

#endif
