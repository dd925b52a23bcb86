/* Our export. It is described in the shape of Tiled's JSON, and then printed in either format. */
#ifndef FELL_IO_FORMATS_TILED_WRITE_H
#define FELL_IO_FORMATS_TILED_WRITE_H

#include "format.h"
#include "formats/tiled/model.h"

#include <fellmap/internal/picture.h>
#include <fellmap/internal/tiles.h>

#include <jansson.h>

/* Writes a new map, and beside it the image of a tileset with the terrain set's icons. */
fell_status fell_tiled_export(const fell_writing *writing, bool as_xml, fell_error *err);

/* These give NULL if a name is not UTF-8. A property takes its value, a string or a boolean. */
json_t *fell_tiled_property(const char *name, json_t *value);
/* A string property that holds `value` as JSON. */
json_t *fell_tiled_json_property(const char *name, json_t *value);
json_t *fell_tilesets_describe(const fell_renderer *renderer, fell_grid grid, const char *image);

/* All of the renderer's tiles. Lives as long as the renderer. */
fell_picture fell_tileset_picture(const fell_renderer *renderer);

/* For the image with these bytes: NAME.tiles.png, or a like name if that is taken. Free it with
 * g_free. */
char *fell_tileset_choose_path(const fell_writing *writing, const fell_memory_file *png);

#endif
