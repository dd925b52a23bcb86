#include "assets/terrdb/look.h"

#include <glib.h>

static const char *const matching_names[] = {"type", "none", "sides", "blob", "corners"};

static const char *or_null(const char *text)
{
    return *text ? text : NULL;
}

json_t *fell_look_to_json(const fell_terrain *terrain, const fell_icon_sheet *sheet)
{
    const bool has_labels = sheet && sheet->labels;
    json_t *masks = has_labels ? json_array() : NULL;
    json_t *weights = has_labels ? json_array() : NULL;
    for (int32_t i = 0; has_labels && i < sheet->count; i++) {
        json_array_append_new(masks, json_integer(sheet->labels[i].mask));
        json_array_append_new(weights, json_integer(sheet->labels[i].weight));
    }
    return json_pack(
        "{s:s*, s:s*, s:s*, s:o*, s:o*, s:s*, s:o*, s:s*, s:o*, s:o*}", "layout",
        or_null(terrain->layout), "hex_sisters", or_null(terrain->hex_sisters), "base",
        or_null(terrain->base), "rank", terrain->rank ? json_integer(terrain->rank) : NULL,
        "spreads", terrain->no_spread ? json_false() : NULL, "costs", or_null(terrain->costs),
        "blocks_sight", terrain->traits & FELL_TRAIT_BLOCKS_SIGHT ? json_true() : NULL, "matching",
        has_labels ? matching_names[sheet->matching] : NULL, "masks", masks, "weights", weights);
}

bool fell_look_from_json(json_t *object, fell_terrain *terrain)
{
    int spreads = true;
    int blocks_sight = false;
    const bool is_sound =
        json_unpack(object, "{s?s, s?s, s?s, s?i, s?b, s?s, s?b}", "layout", &terrain->layout,
                    "hex_sisters", &terrain->hex_sisters, "base", &terrain->base, "rank",
                    &terrain->rank, "spreads", &spreads, "costs", &terrain->costs, "blocks_sight",
                    &blocks_sight) == 0;
    terrain->no_spread = !spreads;
    if (blocks_sight)
        terrain->traits |= FELL_TRAIT_BLOCKS_SIGHT;
    return is_sound;
}

fell_icon_label *fell_labels_from_json(const json_t *object, fell_icon_sheet *sheet)
{
    const char *name = json_string_value(json_object_get(object, "matching"));
    const json_t *masks = json_object_get(object, "masks");
    const json_t *weights = json_object_get(object, "weights");
    const size_t count = MIN(json_array_size(masks), FELL_MAX_ICONS);
    fell_matching matching = FELL_MATCH_CORNERS;
    while (matching > FELL_MATCH_BY_TYPE && g_strcmp0(name, matching_names[matching]) != 0)
        matching--;
    if (matching == FELL_MATCH_BY_TYPE || count == 0)
        return NULL;

    fell_icon_label *labels = g_new(fell_icon_label, count);
    for (size_t i = 0; i < count; i++)
        labels[i] = (fell_icon_label){(uint32_t)json_integer_value(json_array_get(masks, i)),
                                      (uint32_t)json_integer_value(json_array_get(weights, i))};
    sheet->matching = matching;
    sheet->count = (int32_t)count;
    sheet->labels = labels;
    return labels;
}
