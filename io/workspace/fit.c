#include "workspace/document.h"

#include <fellmap/internal/assets.h>
#include <fellmap/internal/conventions.h>
#include <fellmap/internal/fit.h>
#include <fellmap/internal/scenario.h>

static bool has_materials(const fell_document *document)
{
    const fell_view *view = fell_map_view(document->map);
    for (size_t i = 0; i < fell_view_palette_size(view); i++)
        if (*fell_view_palette_entry(view, i).texture)
            return true;

    return (document->origin.format && document->origin.format->needs_materials) ||
           (document->assets &&
            fell_path_is_materials(fell_assets_describe(document->assets).terrain));
}

fell_map_traits fell_document_traits(const fell_document *document, const fell_generator *generator)
{
    const fell_view *view = fell_map_view(document->map);
    const fell_rect cells = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_conventions *conventions = fell_terrain_set_conventions(document->terrain);
    const bool is_ours =
        generator && fell_generator_describe(generator).recipe.engine == FELL_ENGINE_FELLMAP;
    return (fell_map_traits){.has_heights = fell_view_has_plane(view, FELL_PLANE_HEIGHT),
                             .has_terrain_set = document->terrain != NULL,
                             .has_materials = generator ? !is_ours : has_materials(document),
                             .suits_any_game = is_ours,
                             .game = conventions->grid == fell_view_grid(view) ? conventions->game
                                                                               : NULL,
                             .width = cells.width,
                             .height = cells.height};
}

static fell_fit fit_of_game(const fell_format *format, const fell_map_traits *traits)
{
    /* A dialect is for an old version of the game, which lacks much of its terrain. */
    if (format->parent)
        return FELL_FIT_POOR;
    if (g_strcmp0(format->game, traits->game) == 0)
        return FELL_FIT_NATIVE;
    return traits->suits_any_game ? FELL_FIT_GOOD : FELL_FIT_POOR;
}

static fell_fit fit_of_flat(const fell_format *format, const fell_map_traits *traits)
{
    if (format->game)
        return fit_of_game(format, traits);
    if (format->needs_materials)
        return traits->has_materials ? FELL_FIT_NATIVE : FELL_FIT_POOR;
    if (traits->has_heights ||
        (traits->has_materials && !fell_format_has(format, FELL_HOLDS_BACKGROUNDS)))
        return FELL_FIT_POOR;

    const bool has_database = traits->has_terrain_set && !traits->game;
    if (fell_format_has(format, FELL_WRITES_ICONS))
        return has_database ? FELL_FIT_NATIVE : FELL_FIT_GOOD;
    return fell_format_has(format, FELL_WRITES_LETTERS) && !has_database ? FELL_FIT_POOR
                                                                         : FELL_FIT_GOOD;
}

fell_fit fell_format_fit(const fell_format *format, const fell_map_traits *traits)
{
    if (!fell_format_has(format, FELL_CAN_WRITE))
        return FELL_FIT_NONE;
    if (fell_format_check_size(format, traits->width, traits->height, NULL) != FELL_OK)
        return FELL_FIT_POOR;

    if (fell_format_has(format, FELL_WRITES_PICTURE))
        return FELL_FIT_GOOD;
    if (fell_format_is_heightmap(format))
        return traits->has_heights ? FELL_FIT_GOOD : FELL_FIT_NONE;
    if (fell_format_is_flat(format))
        return fit_of_flat(format, traits);
    return traits->has_heights ? FELL_FIT_NATIVE : FELL_FIT_GOOD;
}

const fell_format *fell_format_by_fit(const fell_map_traits *traits, size_t index)
{
    for (fell_fit fit = FELL_FIT_NATIVE; fit < FELL_FIT_NONE; fit++) {
        const fell_format *format;
        for (size_t i = 0; (format = fell_format_at(i)) != NULL; i++)
            if (fell_format_fit(format, traits) == fit && index-- == 0)
                return format;
    }
    return NULL;
}
