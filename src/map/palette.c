#include "map/palette.h"

#include <fellmap/internal/error.h>

#include <string.h>

fell_status fell_palette_intern(fell_names *palette, const fell_allocator *allocator,
                                const fell_palette_entry *entry, uint16_t *index, fell_error *err)
{
    if ((!entry->terrain || !*entry->terrain) && (!entry->overlay || !*entry->overlay))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a palette entry needs a terrain");
    const char *const parts[] = {entry->terrain, entry->overlay, entry->texture, entry->background};
    char joined[3 + FELL_COUNT(parts) * (FELL_MAX_NAME + 1)];
    size_t size = 0;
    joined[size++] = (char)entry->underground;
    joined[size++] = (char)entry->index;
    joined[size++] = (char)entry->background_index;
    for (size_t i = 0; i < FELL_COUNT(parts); i++) {
        const char *part = parts[i] ? parts[i] : "";
        const size_t length = strlen(part);
        if (length > FELL_MAX_NAME)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "the name '%.20s...' is longer than %d bytes",
                             part, FELL_MAX_NAME);
        memcpy(joined + size, part, length + 1);
        size += length + 1;
    }

    size_t found;
    if (!fell_names_intern(palette, allocator, joined, size, &found))
        return FELL_FAIL_MEMORY(err);
    if (found >= FELL_MAX_PALETTE) {
        fell_names_truncate(palette, allocator, FELL_MAX_PALETTE);
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a palette holds at most %d entries",
                         FELL_MAX_PALETTE);
    }
    *index = (uint16_t)found;
    return FELL_OK;
}

fell_palette_entry fell_palette_get(const fell_names *palette, size_t index)
{
    const char *joined = palette->list.items[index].text;
    fell_palette_entry entry = {joined + 3, .underground = joined[0] != 0, (uint8_t)joined[1],
                                (uint8_t)joined[2]};
    entry.overlay = entry.terrain + strlen(entry.terrain) + 1;
    entry.texture = entry.overlay + strlen(entry.overlay) + 1;
    entry.background = entry.texture + strlen(entry.texture) + 1;
    return entry;
}
