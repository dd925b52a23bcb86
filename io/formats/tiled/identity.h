/*
 * Finds the same tileset, layer or object in several versions of a map, wherever it has been moved.
 * Ids say most, but Tiled gives none to tilesets, and has only since 0.11 to objects and since 1.2
 * to layers.
 */
#ifndef FELL_IO_FORMATS_TILED_IDENTITY_H
#define FELL_IO_FORMATS_TILED_IDENTITY_H

#include "formats/tiled/model.h"

/* Sets the `identity` of those nodes and of the roots, in copies of maps. The others stem from the
 * last map. What two of them have added is not the same, unless it is a tileset. */
void fell_tiled_identify(fell_tiled *const *maps, size_t count);

/* A map's nodes by their identities. */
GHashTable *fell_tiled_index_identities(const fell_tiled *tiled);

/* The node of the index that is the same thing as this one, or NULL. */
static inline fell_node *fell_node_counterpart(GHashTable *index, const fell_node *node)
{
    return g_hash_table_lookup(index, GUINT_TO_POINTER(node->identity));
}

#endif
