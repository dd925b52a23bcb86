/* Nodes as the values of Tiled's JSON. */
#ifndef FELL_IO_FORMATS_TILED_TO_JSON_H
#define FELL_IO_FORMATS_TILED_TO_JSON_H

#include "assets/tiled/node.h"

#include <jansson.h>

/* No UTF-8 has this byte. A string that starts with it is JSON text, to be written as it is, which
 * keeps the digits of numbers and spares the cells from becoming values. */
#define FELL_JSON_RAW "\xFF"
/* An object's member with the offset of that object in `file`. It is never written. */
#define FELL_JSON_PLACE \
    "\xFF"              \
    "at"

/* `file` is the JSON text that the nodes may have come from, or NULL. */
json_t *fell_document_to_json(const fell_node *document, const char *file);

#endif
