#include "base/integer.h"
#include "base/memory.h"

#include <fellmap/render.h>

uint32_t fell_side_color(int32_t side)
{
    /* Wesnoth's nine, then those of its other team colors that differ most from them. */
    static const uint32_t team_colors[] = {0xFF0000, 0x2E419B, 0x62B664, 0x93009D, 0x5A5A5A,
                                           0x945027, 0xFF7E00, 0xE1E1E1, 0x30CBC0, 0xFFF35A,
                                           0x00A4FF, 0x8CFF00, 0x8A0808};
    if (side >= 1 && (size_t)side <= FELL_COUNT(team_colors))
        return 0xFF000000 | team_colors[side - 1];

    /* Steps of the golden angle never come back to a hue; brightness takes turns as well. */
    const int32_t hue = (int32_t)(((uint32_t)side * 2654435769U >> 16) * 1536 >> 16);
    const int32_t low = (uint32_t)side % 3 == 0 ? 0 : (uint32_t)side % 3 == 1 ? 150 : 80;
    const int32_t high = (uint32_t)side % 3 == 0 ? 130 : 250;
    uint32_t color = 0xFF;
    for (int32_t channel = 0; channel < 3; channel++) {
        const int32_t turn = (hue + channel * 512) % 1536;
        const int32_t strength = fell_clamp(fell_max(turn - 768, 768 - turn) - 256, 0, 256);
        color = color << 8 | (uint32_t)(low + (high - low) * strength / 256);
    }
    return color;
}
