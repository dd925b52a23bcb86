#include "assets/guess.h"

#include <fellmap/internal/entry.h>

#include <string.h>

size_t fell_count_known_entries(const fell_terrain_set *set, const fell_view *view)
{
    size_t known = 0;
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        known += fell_terrain_set_knows(set, &entry);
    }
    return known;
}

bool fell_view_could_be_codes(const fell_view *view)
{
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        if (strlen(entry.terrain) > 4 || strlen(entry.overlay) > 4 || *entry.texture)
            return false;
    }
    return true;
}

/* Clonk has Water and Snow too, but also sky, textures and an underground. */
bool fell_terrain_set_suits(const fell_terrain_set *set, const fell_view *view)
{
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        if (*entry.texture || entry.underground)
            return false;
    }
    return 2 * fell_count_known_entries(set, view) >= fell_view_palette_size(view);
}
