#include "base/text.h"

#include <fellmap/internal/conventions.h>
#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>

#include <string.h>

/* Codes are too short for an edit distance: nearly every one is a letter away from another. */
static int likeness(const char *name, const char *candidate)
{
    const size_t length = strlen(name);
    const size_t other = strlen(candidate);
    if (fell_same_in_any_case(name, candidate))
        return 1000;
    size_t same = 0;
    while (name[same] && fell_lower(name[same]) == fell_lower(candidate[same]))
        same++;
    if (length == other && same + 1 < length && name[same] == candidate[same + 1] &&
        name[same + 1] == candidate[same] && strcmp(name + same + 2, candidate + same + 2) == 0)
        return 999;
    const bool only_the_end_differs = same >= 2 && same + 1 >= length && same + 1 >= other;
    return only_the_end_differs ? (int)(4 * same + length + 1 - other) : 0;
}

/* `name` itself if it is known, or NULL if nothing is near. */
static const char *nearest_layer(const fell_terrain_set *set, const char *name, bool overlay)
{
    size_t count;
    const fell_terrain *terrains = fell_terrain_set_list(set, &count);
    const char *best = *name ? NULL : name;
    int max = 0;
    for (size_t i = 0; i < count && *name; i++) {
        const char *candidate = terrains[i].id + overlay;
        if ((terrains[i].id[0] == '^') != overlay || strchr(candidate, '^'))
            continue;
        if (strcmp(candidate, name) == 0)
            return name;
        const int found = likeness(name, candidate);
        if (found > max) {
            max = found;
            best = candidate;
        }
    }
    return best;
}

bool fell_entry_suggest(const fell_terrain_set *set, const fell_palette_entry *entry,
                        fell_entry_text *suggestion)
{
    const fell_entry_text written = fell_entry_join(entry);
    size_t count;
    const fell_terrain *terrains = fell_terrain_set_list(set, &count);
    for (size_t i = 0; i < count; i++) {
        if (fell_same_in_any_case(written.text, terrains[i].id)) {
            *suggestion = fell_entry_join(&(fell_palette_entry){.terrain = terrains[i].id});
            return true;
        }
    }

    /* An overlay that was written as a terrain. */
    const fell_terrain *overlay = fell_terrain_set_find(
        set, fell_entry_join(&(fell_palette_entry){.overlay = written.text}).text);
    fell_palette_entry near = {nearest_layer(set, entry->terrain, false),
                               nearest_layer(set, entry->overlay, true), .texture = ""};
    if (overlay && *overlay->default_base)
        near = (fell_palette_entry){overlay->default_base, written.text, .texture = ""};
    *suggestion = fell_entry_join(&near);
    return near.terrain && near.overlay;
}

void fell_entry_describe_unknown(const fell_terrain_set *set, const fell_palette_entry *entry,
                                 fell_error *err)
{
    fell_error_set(err, FELL_ERROR_INPUT, "unknown terrain '%s'", fell_entry_join(entry).text);
    fell_error_set_code(err, FELL_CODE_UNKNOWN_TERRAIN);

    const fell_conventions *conventions = fell_terrain_set_conventions(set);
    const char *version = conventions->version_with ? conventions->version_with(set, entry) : NULL;
    fell_entry_text near;
    if (version) {
        fell_error_advise(err, FELL_HINT_NAME_GAME_VERSION, "it is new in the game's version %s",
                          version);
        fell_error_add_value(err, "version", "%s", version);
    } else if (fell_entry_suggest(set, entry, &near)) {
        fell_error_hint(err, "did you mean '%s'?", near.text);
    }
}
