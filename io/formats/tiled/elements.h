/*
 * Builds the model from elements and attributes as TMX names them. The JSON front end translates to
 * those, so each rule is written once.
 */
#ifndef FELL_IO_FORMATS_TILED_ELEMENTS_H
#define FELL_IO_FORMATS_TILED_ELEMENTS_H

#include "formats/tiled/model.h"

#define FELL_TILED_MAX_DEPTH 64

/* An open element. Its children inherit all but the rule. */
typedef struct fell_element {
    const struct fell_element_rule *rule; /* NULL for one that is passed over. */
    bool hidden;
    double x, y; /* The offset of its layer, in pixels. */
} fell_element;

/* The first failure stays in `status`, and nothing more is done after it. */
typedef struct fell_tiled_builder {
    fell_tiled *tiled;
    const fell_source *source;
    const char *folder;    /* That paths start from. */
    fell_tileset *tileset; /* The open one. At first, NULL if the file holds the map. */
    fell_error *err;
    fell_status status;

    fell_element open[FELL_TILED_MAX_DEPTH + 1];
    size_t depth;
    const char *const *attributes; /* Of the element being opened, */
    size_t offset;                 /* and where it is in the file. */
    fell_tiled_tile *tile;
    int32_t tile_id;
    GPtrArray *colors[2]; /* Of the open Wang set, for edges and for corners. */
    fell_tiled_piece piece;
    bool has_data, has_chunks;
    bool is_point; /* The open object has a name and no size. */
    const char *property;
    bool has_value; /* In an attribute; else the element's text is the value. */
    GString *value;
} fell_tiled_builder;

#define FELL_TILED_REFUSE(b, why, at, ...)   \
    ((b)->status = (b)->status ? (b)->status \
                               : FELL_FAIL_AT((b)->err, (why), (b)->source, (at), __VA_ARGS__))

/* `attributes` holds names and values in turn, and ends with NULL. */
void fell_tiled_open(fell_tiled_builder *b, const char *name, const char *const *attributes,
                     size_t offset);
void fell_tiled_text(fell_tiled_builder *b, const char *text, size_t size);
void fell_tiled_close(fell_tiled_builder *b);

typedef void fell_tiled_parser(fell_tiled_builder *b);
fell_tiled_parser fell_tiled_parse_xml, fell_tiled_parse_json;

/* Adds the file at `path`, which holds `tileset` or else the map, to the model. */
fell_status fell_tiled_build(fell_tiled *tiled, fell_tiled_parser *parse, const char *path,
                             const fell_source *source, fell_tileset *tileset, fell_error *err);

#endif
