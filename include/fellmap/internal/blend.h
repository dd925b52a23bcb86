/* Mixing colors. */
#ifndef FELL_INTERNAL_BLEND_H
#define FELL_INTERNAL_BLEND_H

#include <stdint.h>

/* Lays `over` on an opaque color, by its alpha. */
static inline uint32_t fell_color_blend(uint32_t under, uint32_t over)
{
    const uint32_t alpha = (over >> 24) + (over >> 31);
    const uint32_t red_blue = (under & 0xFF00FF) * (256 - alpha) + (over & 0xFF00FF) * alpha;
    const uint32_t green = (under & 0xFF00) * (256 - alpha) + (over & 0xFF00) * alpha;
    return 0xFF000000 | (red_blue >> 8 & 0xFF00FF) | (green >> 8 & 0xFF00);
}

/* Lays `over` on any color. It rounds as Tiled does, so that its pictures of our tiles equal ours.
 */
static inline uint32_t fell_color_over(uint32_t under, uint32_t over)
{
    const uint32_t alpha = over >> 24;
    if (alpha == 0 || alpha == 255 || under >> 24 == 0)
        return alpha ? over : under;

    const uint32_t rest = ((under >> 24) * (255 - alpha) + 127) / 255;
    uint32_t mixed = (alpha + rest) << 24;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const uint32_t share = (over >> shift & 255) * alpha;
        const uint32_t kept = (under >> shift & 255) * rest;
        const uint32_t channel = alpha + rest == 255
                                     ? ((share + (share >> 8) + 128) >> 8) + (kept + 127) / 255
                                     : (share + kept + (alpha + rest) / 2) / (alpha + rest);
        mixed |= channel << shift;
    }
    return mixed;
}

#endif
