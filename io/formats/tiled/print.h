/* Writes a tree of nodes as TMX or as JSON. What has not changed keeps its bytes. */
#ifndef FELL_IO_FORMATS_TILED_PRINT_H
#define FELL_IO_FORMATS_TILED_PRINT_H

#include "formats/tiled/model.h"

/* Also for a single element. Fails for a text that XML cannot hold. */
fell_status fell_print_tiled_xml(const fell_node *node, GString *out, fell_error *err);

/* `original` is the document as it was read, or NULL. */
void fell_print_tiled_json(const fell_node *document, const fell_node *original, GString *out);

/* Encodes the cells that have changed, and prints the map. */
fell_status fell_tiled_print(const fell_context *ctx, fell_tiled *tiled, bool as_xml, GString *out,
                             fell_error *err);

/* Appends the numbers of a <data> or a <chunk>, with a line for each row. */
void fell_append_rows(GString *out, const fell_node *node, const char *row_gap);

#endif
