#include "wesnoth_map.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>

#include <stdlib.h>

/* With a NULL `text`, it only counts. */
static void append(char *text, size_t *size, const char *part)
{
    for (; *part; part++, ++*size)
        if (text)
            text[*size] = *part;
}

static fell_status spell(const fell_view *view, char *text, size_t *size, fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    size_t count;
    const fell_location *starts = fell_view_locations(view, &count);
    *size = 0;
    for (fell_point cell = {0, 0}; cell.y < all.height; cell.y++) {
        for (cell.x = 0; cell.x < all.width; cell.x++) {
            for (const fell_location *at = starts; at < starts + count; at++) {
                if (at->cell.x == cell.x && at->cell.y == cell.y) {
                    append(text, size, at->name);
                    append(text, size, " ");
                }
            }

            fell_palette_entry entry;
            FELL_TRY(fell_view_entry_at(view, cell, &entry, err));
            const fell_entry_text code = fell_entry_join(&entry);
            append(text, size, code.text);
            append(text, size, cell.x + 1 < all.width ? ", " : "\n");
        }
    }
    return FELL_OK;
}

fell_status web_spell_wesnoth_map(const fell_view *view, char **text, size_t *size, fell_error *err)
{
    *text = NULL;
    FELL_TRY(spell(view, NULL, size, err));
    *text = malloc(*size + 1);
    return *text ? spell(view, *text, size, err) : FELL_FAIL_MEMORY(err);
}
