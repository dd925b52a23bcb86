/* Finds the same things in two versions of a map. */
#ifndef FELL_IO_FORMATS_TILED_MATCH_H
#define FELL_IO_FORMATS_TILED_MATCH_H

#include "formats/tiled/model.h"

#include <fellmap/internal/motion.h>

/* The children of a node, each with a key that it has in other versions too: by its identity, its
 * id, its name, or else its turn among its like. */
typedef struct fell_keyed_children {
    GPtrArray *keys;
    GHashTable *by_key;
} fell_keyed_children;

/* Accepts NULL. */
fell_keyed_children fell_key_children(const fell_node *node);
void fell_keyed_children_release(fell_keyed_children *children);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_keyed_children, fell_keyed_children_release)

/* For people, such as `object 7 (chest)` or `property speed of layer Ground`. Free it with g_free.
 */
char *fell_node_describe(const fell_node *node);

typedef struct fell_tiled_alignment {
    fell_motion motion; /* From the first map's cells to the second's. */
    bool is_resized;
    bool is_turned; /* Or flipped, which no shift describes. */
} fell_tiled_alignment;

/* Finds the shift at which most cells agree. */
fell_status fell_tiled_align(const fell_context *ctx, const fell_tiled *before,
                             const fell_tiled *after, fell_tiled_alignment *alignment,
                             fell_error *err);
/* Resizes a copy of a map as `after` was. */
fell_status fell_tiled_follow(const fell_context *ctx, fell_tiled *tiled, const fell_tiled *after,
                              const fell_tiled_alignment *alignment, fell_error *err);

/* Tiled writes six digits, so its resize moves objects by not quite what ours does. This takes its
 * results where that is all the difference. The maps must have been unified. */
void fell_tiled_absorb_rounding(const fell_tiled *followed, const fell_tiled *resized);

/* Identifies the parts of some copies, of which the last is the oldest. Gives their tile layers,
 * which are decoded, one area and one numbering of tilesets. The first keeps its numbers where it
 * can. */
fell_status fell_tiled_unify(fell_tiled *const *maps, size_t count, fell_error *err);

#endif
