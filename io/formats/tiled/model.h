/* What a Tiled map and its tilesets say, the same for XML and JSON. The cells stay encoded. */
#ifndef FELL_IO_FORMATS_TILED_MODEL_H
#define FELL_IO_FORMATS_TILED_MODEL_H

#include "base/file.h"

#include <fellmap/edit.h>

/* The other bits of a global tile id flip and turn the tile. */
#define FELL_GID_MASK 0x0FFFFFFFU
#define FELL_WANG_SIDES 8

typedef struct fell_wang_color {
    const char *name;
    uint32_t color;
    int32_t tile; /* One that shows it, or -1. */
    size_t uses;
} fell_wang_color;

typedef struct fell_tiled_image {
    const char *path; /* NULL if there is none. */
    uint32_t clear;   /* The color that stands for no pixel, or 0. */
} fell_tiled_image;

typedef struct fell_tiled_tile {
    fell_palette_entry entry; /* From its properties. */
    const char *type;
    /* Clockwise from the north edge, edges and corners in turn. NULL where unset. */
    const fell_wang_color *sides[FELL_WANG_SIDES];
    fell_tiled_image image; /* In a collection of images, */
    fell_rect part;         /* and its part of that. A size of 0 means all. */
} fell_tiled_tile;

typedef struct fell_tileset {
    const char *path; /* NULL if it is embedded. */
    const char *name;
    const char *stem;    /* What the ids of its nameless tiles start with. */
    const char *terrain; /* The JSON of "fellmap.terrain", or NULL. */
    fell_tiled_image image;
    int32_t tile_width, tile_height, margin, spacing;
    int32_t count;             /* 0 if unknown. */
    double anchor_x, anchor_y; /* Where its objects are held, from 0 to 1. */
    GHashTable *tiles;         /* Those that the file speaks of, by id. */
    GPtrArray *colors;
    bool has_checksum;
    uint32_t checksum, stated_checksum; /* See additions.h. */
} fell_tileset;

typedef struct fell_tile_range {
    uint32_t first_gid;
    fell_tileset *tileset;
} fell_tile_range;

typedef enum fell_packing {
    FELL_PACKING_NUMBERS,
    FELL_PACKING_BASE64,
    FELL_PACKING_DEFLATE,
    FELL_PACKING_ZSTD,
} fell_packing;

/* A tile layer, or one chunk of it. */
typedef struct fell_tiled_piece {
    const char *layer;
    bool hidden;
    fell_rect area;
    fell_packing packing;
    size_t text;   /* Where it starts in the model's `cells`. */
    size_t offset; /* In the file. */
} fell_tiled_piece;

typedef struct fell_tiled_object {
    const char *name;
    double x, y, width, height; /* In pixels. */
    double degrees;
    uint32_t gid;
} fell_tiled_object;

typedef enum fell_loss {
    FELL_LOSS_HIDDEN_LAYERS,
    FELL_LOSS_COVERED_TILES,
    FELL_LOSS_FLIPS,
    FELL_LOSS_OFFSETS,
    FELL_LOSS_IMAGE_LAYERS,
    FELL_LOSS_UNNAMED_OBJECTS,
    FELL_LOSS_OUTSIDE_OBJECTS,
    FELL_LOSS_SHAPES,
    FELL_LOSS_OBJECT_NAMES,
    FELL_LOSS_PROPERTIES,
    FELL_LOSS_ANIMATIONS,
    FELL_LOSS_COLLISIONS,
    FELL_LOSS_STRAY_TILES,
    FELL_LOSS_ICONS,
    FELL_LOSS_COUNT,
} fell_loss;

typedef struct fell_tiled {
    const fell_context *ctx;
    const fell_source *source;
    size_t offset; /* Of the map in the file. */
    fell_grid grid;
    bool infinite;
    bool staggers_rows, staggers_odd;
    int32_t width, height, tile_width, tile_height, hex_side;
    bool is_ours;
    bool borrows_terrain; /* The exported map had no set, so its tiles are the default one's. */
    int32_t border;
    const char *palette; /* The JSON of "fellmap.palette", or NULL. */
    GPtrArray *tilesets;
    GHashTable *tilesets_by_path;
    GArray *ranges;
    GArray *pieces;  /* From the lowest layer up. */
    GArray *objects; /* Those with a name. */
    GString *cells;  /* The text of each piece, with a terminator. */
    GStringChunk *strings;
    uint64_t losses[FELL_LOSS_COUNT];
    GPtrArray *additions; /* See additions.h. */
    unsigned own_layers;  /* A bit for each layer of our export that was met. */
} fell_tiled;

fell_tiled fell_tiled_start(const fell_context *ctx, const fell_source *source);
void fell_tiled_release(fell_tiled *tiled);

/* `path` is NULL for an embedded tileset. A file that is named twice is one tileset. */
fell_tileset *fell_tiled_add_tileset(fell_tiled *tiled, uint32_t first_gid, const char *path);
/* Call it once all tilesets are read, and before looking for a range. */
void fell_tiled_index_tilesets(fell_tiled *tiled);
/* NULL if the gid lies before all tilesets. */
const fell_tile_range *fell_tiled_range(const fell_tiled *tiled, uint32_t gid);
/* A tile that the file does not speak of is blank. */
const fell_tiled_tile *fell_tileset_tile(const fell_tileset *tileset, uint32_t id);

/* A terrain id that resembles the name, with room for a suffix. It lives as long as the model. */
const char *fell_tiled_make_id(fell_tiled *tiled, const char *name);
/* From "#aarrggbb" or "#rrggbb", where the '#' may be missing. 0 for anything else. */
uint32_t fell_tiled_parse_color(const char *text);

void fell_tiled_warn(const fell_tiled *tiled, const char *format, ...) FELL_PRINTF(2, 3);
/* Such as "flipped tiles". */
const char *fell_loss_name(fell_loss loss);
void fell_tiled_report_losses(const fell_tiled *tiled);

#endif
