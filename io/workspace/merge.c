/* Three-way merges of documents. */
#include "workspace/document.h"

#include <fellmap/compare.h>

#include <string.h>

bool fell_document_same_around(const fell_document *a, const fell_document *b)
{
    const fell_origin *x = &a->origin;
    const fell_origin *y = &b->origin;
    if (!x->cells_end || !y->cells_end)
        return x->cells_end == y->cells_end;
    return x->cells_start == y->cells_start &&
           memcmp(x->source.text, y->source.text, x->cells_start) == 0 &&
           strcmp(x->source.text + x->cells_end, y->source.text + y->cells_end) == 0;
}

fell_status fell_document_merge(const fell_context *ctx, const fell_document *base,
                                const fell_document *ours, const fell_document *theirs,
                                bool prefer_theirs, fell_document **merged, uint64_t *conflicts,
                                fell_error *err)
{
    *merged = NULL;
    const bool they_changed =
        !fell_document_same_around(base, theirs) && !fell_document_same_around(ours, theirs);
    if (they_changed && !fell_document_same_around(base, ours))
        return FELL_FAIL(
            err, FELL_ERROR_INPUT,
            "both sides changed the scenario around the map, so it has to be merged as text");

    fell_map *map;
    FELL_TRY(fell_view_merge(ctx, fell_map_view(base->map), fell_map_view(ours->map),
                             fell_map_view(theirs->map), prefer_theirs, &map, conflicts, err));

    const fell_document *lender = they_changed ? theirs : ours;
    *merged = g_new(fell_document, 1);
    **merged = (fell_document){.origin = lender->origin,
                               .assets = lender->assets,
                               .terrain = lender->terrain,
                               .has_file = lender->has_file,
                               .is_resolved = true,
                               .lender = lender};
    fell_document_set_map(*merged, map);
    return FELL_OK;
}
