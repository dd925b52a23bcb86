#include "formats/world/routes.h"

#include <fellmap/land.h>

fell_status fell_world_list_routes(const fell_placing *placing, fell_error *err)
{
    fell_inventory *inventory;
    FELL_TRY(fell_inventory_create(placing->ctx, placing->view, &inventory, err));

    size_t count;
    for (const fell_route *at = fell_inventory_routes(inventory, &count); count > 0; count--, at++)
        placing->visit(placing->user,
                       &(fell_placement){.kind = at->kind, .cells = at->tiles, .count = at->count});
    fell_inventory_destroy(inventory);
    return FELL_OK;
}
