#include "formats/tiled/roles.h"

#define RANK "rank "
#define FRAME "frame"

char *fell_tiled_role_of(const fell_tile_layer *layer, bool is_stacked)
{
    if (layer->terrain)
        return g_strconcat("id ", layer->terrain->id, NULL);
    if (layer->is_overlay || !is_stacked)
        return g_strdup(layer->is_overlay ? FELL_ROLE_OVERLAY : FELL_ROLE_TERRAIN);
    return layer->rank == INT32_MAX ? g_strdup(FRAME) : g_strdup_printf(RANK "%d", layer->rank);
}

char *fell_tiled_name_of_role(const char *role)
{
    if (g_str_has_prefix(role, RANK))
        return strcmp(role, RANK "0") == 0 ? g_strdup("ground")
                                           : g_strconcat("ground ", role + strlen(RANK), NULL);
    return g_strdup(g_str_has_prefix(role, "id ") ? role + 3 : role);
}
