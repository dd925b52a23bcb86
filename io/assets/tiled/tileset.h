/* What a Tiled tileset says of its tiles. */
#ifndef FELL_IO_ASSETS_TILED_TILESET_H
#define FELL_IO_ASSETS_TILED_TILESET_H

#include "assets/tiled/parse.h"

#include <fellmap/terrain.h>

/* The other bits of a global tile id flip and turn the tile: first the diagonal, then the others.
 */
#define FELL_GID_MASK 0x0FFFFFFFU
#define FELL_GID_HORIZONTAL 0x80000000U
#define FELL_GID_VERTICAL 0x40000000U
#define FELL_GID_DIAGONAL 0x20000000U /* On hexes, a turn by 60 degrees, */
#define FELL_GID_HEX_120 0x10000000U  /* and by 120. */

#define FELL_WANG_SIDES 8
#define FELL_MAX_WANG_COLORS 255

typedef struct fell_wang_color {
    const char *name; /* May be NULL. */
    uint32_t color;
    int32_t tile; /* One that shows it, or -1. */
    double probability;
    size_t uses;
} fell_wang_color;

/* A byte for each side, from the lowest: clockwise from the north edge, edges and corners in turn.
 * It is the number of a color from 1, or 0 for none. */
typedef uint64_t fell_wang_id;

static inline unsigned fell_wang_side(fell_wang_id id, int side)
{
    return (unsigned)(id >> 8 * side & 255);
}

typedef struct fell_wang_tile {
    uint32_t tile;
    fell_wang_id sides;
} fell_wang_tile;

typedef struct fell_wang_set {
    const char *name;
    GPtrArray *colors;
    GArray *tiles;
    GHashTable *by_tile; /* To 1 + an index. */
    unsigned used_sides; /* A bit for each side that some tile has a color on. */
} fell_wang_set;

typedef struct fell_tiled_image {
    const char *path;      /* NULL unless it is in a file. */
    const char *embedded;  /* Its bytes as base64, or NULL. */
    uint32_t clear;        /* The color that stands for no pixel, or 0. */
    int32_t width, height; /* As stated, or 0. */
} fell_tiled_image;

typedef struct fell_tiled_tile {
    fell_palette_entry entry; /* From its properties. */
    const char *type;
    double probability;
    int32_t first_frame; /* Of its animation, or -1. */
    /* Its colors in the first Wang set that has it. NULL where unset. */
    const fell_wang_color *sides[FELL_WANG_SIDES];
    fell_tiled_image image; /* In a collection of images, */
    fell_rect part;         /* and its part of that. A size of 0 means all. */
} fell_tiled_tile;

/* It does not change once it is read, and is shared by counting references. */
typedef struct fell_tileset {
    const char *path; /* NULL if it is embedded. */
    const char *name;
    bool is_missing;
    fell_source source;  /* Of its own file, */
    fell_node *document; /* and what that holds. An embedded one has a copy of its element. */

    const char *terrain; /* The JSON of "fellmap.terrain", or NULL. */
    bool is_for_corners; /* It is our export's second tileset. */
    fell_tiled_image image;
    int32_t tile_width, tile_height, margin, spacing;
    int32_t count; /* 0 if unknown. */
    fell_point offset;
    bool has_anchor;
    double anchor_x, anchor_y; /* Where its objects are held, from 0 to 1. */
    bool is_isometric;
    bool fits_grid, keeps_aspect;
    bool may_flip_x, may_flip_y, may_turn; /* To stand in for a missing Wang tile. */

    GHashTable *tiles; /* Those that the file speaks of, by id. */
    GPtrArray *wang_sets;
    GStringChunk *strings;
} fell_tileset;

/* An embedded tileset. Its paths start from `folder`. */
fell_tileset *fell_tileset_read(fell_node_reader *r, const fell_node *node, const char *folder);
/* A file that is missing gives a tileset that says so. Release it whatever the outcome. */
fell_status fell_tileset_load(const fell_context *ctx, const char *path, fell_tileset **tileset,
                              fell_error *err);
fell_tileset *fell_tileset_share(fell_tileset *tileset);
/* Accepts NULL. */
void fell_tileset_release(fell_tileset *tileset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_tileset, fell_tileset_release)

bool fell_path_is_tileset(const char *path);

/* A tile that the file does not speak of is blank. */
const fell_tiled_tile *fell_tileset_tile(const fell_tileset *tileset, uint32_t id);
/* One more than its highest id. 0 if that is unknown. */
uint32_t fell_tileset_span(const fell_tileset *tileset);
/* False only if it is known to lack the tile. */
bool fell_tileset_may_have(const fell_tileset *tileset, uint32_t id);

/* The texts of the result live in `strings` or in the node. */
fell_tiled_image fell_tiled_read_image(fell_node_reader *r, const fell_node *node,
                                       const char *folder, GStringChunk *strings);

/* Gives the tileset its Wang sets, also from the terrain types of old files. */
void fell_tileset_read_wang_sets(fell_node_reader *r, fell_tileset *tileset, const fell_node *node);
/* The tile with the id that an attribute of `node` has, which is added if it is new. */
fell_tiled_tile *fell_tileset_name_tile(fell_node_reader *r, fell_tileset *tileset,
                                        const fell_node *node, const char *attribute, int32_t *id);
void fell_wang_set_destroy(fell_wang_set *set);
/* Sets the sides of a tile, as the flags of its id turn it. False if the set lacks the tile. */
bool fell_wang_set_find(const fell_wang_set *set, uint32_t tile, fell_wang_id *sides);
/* The color that a tile has on all the sides that its set uses, or NULL. */
const fell_wang_color *fell_wang_set_solid_color(const fell_wang_set *set, uint32_t tile);

#endif
