/* A Tiled map: the tree of its file, and an index of its tilesets, layers and objects. */
#ifndef FELL_IO_FORMATS_TILED_MODEL_H
#define FELL_IO_FORMATS_TILED_MODEL_H

#include "assets/tiled/terrain.h"
#include "formats/tiled/geometry.h"

/* The newest "fellmap.version". The first had one layer of ground, and the second stacks them. */
#define FELL_TILED_VERSION 2
/* Tiled holds a layer in one block of under 2 GiB. */
#define FELL_TILED_MAX_CELLS (1 << 28)
#define FELL_NO_TILED_LAYER (-1)

/* The parts that a layer plays in our export. Any other is that of a layer in its stack. */
#define FELL_ROLE_TERRAIN "terrain"
#define FELL_ROLE_OVERLAY "overlay"

typedef struct fell_tile_range {
    uint32_t first_gid;
    fell_tileset *tileset;
    const char *stem; /* What the ids of its nameless tiles start with. */
} fell_tile_range;

typedef enum fell_packing {
    FELL_PACKING_NUMBERS,
    FELL_PACKING_BASE64,
    FELL_PACKING_ZLIB,
    FELL_PACKING_GZIP,
    FELL_PACKING_ZSTD,
} fell_packing;

/* The encoded cells of a tile layer, or of one chunk of it. */
typedef struct fell_tiled_piece {
    fell_node *node;
    guint layer;
    fell_rect area;
    fell_packing packing;
} fell_tiled_piece;

/* Its looks include those of its groups. */
typedef struct fell_tiled_layer {
    fell_node *node;
    const char *name;
    const char *role; /* NULL unless our export made it. */
    fell_layer_kind kind;
    int depth;
    bool is_hidden, is_locked;
    fell_position offset;
    double opacity;
    double tint[4]; /* Factors for blue, green, red and alpha. */

    fell_rect area; /* Of its cells. In an infinite map, that of all layers. */
    fell_packing packing;
    guint first_piece, piece_count;
    fell_tiled_image image;
} fell_tiled_layer;

/* With what it takes from its template. */
typedef struct fell_tiled_object {
    fell_node *node;
    const fell_node *pattern; /* The template's object, or NULL. */
    const fell_node *shape;   /* Such as its <polygon>. NULL for a rectangle or a tile. */
    const char *name, *type;  /* May be NULL. */
    guint layer;
    bool is_hidden;
    fell_position place, size;
    double degrees, opacity;
    const fell_tileset *tileset; /* NULL unless it shows a tile. */
    uint32_t tile;               /* With the flags of a global id. */
} fell_tiled_object;

/* What a map shares with its copies: all that comes from other files, or is costly to read. */
typedef struct fell_tiled_parts {
    GArray *ranges; /* By their first id. */
    GPtrArray *tilesets;
    GHashTable *by_path; /* The external ones of those. */
    GHashTable *templates;
    GStringChunk *strings;
    char *folder;

    /* Of our export: its terrains, whose sheets have no real pixels, and the id of each one's first
     * tile in `own_range`. NULL for other maps. */
    fell_terrain_set *own_set;
    int32_t *first_tiles;
    const fell_tile_range *own_range, *corner_range;
} fell_tiled_parts;

/* It is shared by counting references. Only a copy is ever changed. */
typedef struct fell_tiled {
    fell_source source;
    bool owns_text;
    struct fell_tiled *original; /* That it is a copy of, or NULL. */
    fell_node *document, *root;
    fell_tiled_parts *parts;
    GStringChunk *strings;

    fell_tiled_grid grid;
    bool is_infinite;
    fell_rect area; /* Its cells. Those of an infinite map are its chunks'. */
    GArray *layers, *pieces, *objects;

    int version;          /* "fellmap.version", or 0 if it is not our export. */
    bool borrows_terrain; /* The exported map had no set, so its tiles are the default one's. */
    int32_t border;
} fell_tiled;

/* Reads the map of a file at `path`, with the files that it names. With `owns_text`, it frees the
 * source's text, even on failure. `syntax` is one of the parsers. */
fell_status fell_tiled_read(const fell_context *ctx, const char *path, const fell_source *source,
                            bool owns_text, fell_node *(*syntax)(fell_node_reader *, const char *),
                            fell_tiled **tiled, fell_error *err);
fell_status fell_tiled_copy(const fell_context *ctx, fell_tiled *original, fell_tiled **copy,
                            fell_error *err);
/* Reads the index anew, after nodes have been changed. Its tilesets must be the same. */
fell_status fell_tiled_index(const fell_context *ctx, fell_tiled *tiled, fell_error *err);
fell_tiled *fell_tiled_share(fell_tiled *tiled);
/* Accepts NULL. */
void fell_tiled_release(fell_tiled *tiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_tiled, fell_tiled_release)

static inline fell_tiled_layer *fell_tiled_layer_at(const fell_tiled *tiled, guint index)
{
    return &g_array_index(tiled->layers, fell_tiled_layer, index);
}

static inline fell_tiled_object *fell_tiled_object_at(const fell_tiled *tiled, guint index)
{
    return &g_array_index(tiled->objects, fell_tiled_object, index);
}

static inline const fell_tile_range *fell_tiled_range_at(const fell_tiled *tiled, guint index)
{
    return &g_array_index(tiled->parts->ranges, fell_tile_range, index);
}

/* The lowest tile layer that shows, or else the lowest, or FELL_NO_TILED_LAYER. */
int fell_tiled_ground_layer(const fell_tiled *tiled);
/* Takes the next free id from one of the map's counters, "nextlayerid" or "nextobjectid". */
void fell_tiled_give_id(fell_node *root, fell_node *node, const char *counter);

/* Of a tile object: its size, and the part of that by which its place lies right of and below its
 * upper left corner. For other objects that is 0. */
fell_position fell_object_size(const fell_tiled_object *object);
fell_position fell_object_anchor(const fell_tiled *tiled, const fell_tiled_object *object);
/* On the screen, with its layer's offset. */
fell_position fell_object_center(const fell_tiled *tiled, const fell_tiled_object *object);
/* Moves it by pixels of the screen. */
void fell_object_shift(const fell_tiled *tiled, const fell_tiled_object *object, fell_position by);
/* The points of a polygon or a polyline, as fell_position. */
GArray *fell_shape_points(const fell_node *shape);

fell_tiled_parts *fell_tiled_read_parts(fell_node_reader *r, const fell_node *root,
                                        const char *path);
void fell_tiled_parts_release(fell_tiled_parts *parts);
/* NULL if the gid lies before all tilesets. Its flags do not count. */
const fell_tile_range *fell_tiled_range(const fell_tiled_parts *parts, uint32_t gid);

typedef struct fell_tiled_template {
    fell_source source;
    fell_node *document; /* NULL if the file is missing. */
    fell_tileset *tileset;
    uint32_t first_gid;
} fell_tiled_template;

/* That of an object. NULL if it names none. */
const fell_tiled_template *fell_tiled_template_of(const fell_tiled_parts *parts,
                                                  const fell_node *object);

#endif
