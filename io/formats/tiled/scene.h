/* A Tiled map, ready to be drawn as Tiled's own tmxrasterizer draws it. */
#ifndef FELL_IO_FORMATS_TILED_SCENE_H
#define FELL_IO_FORMATS_TILED_SCENE_H

#include "formats/tiled/model.h"
#include "formats/tiled/sprite.h"

typedef struct fell_scene_tile {
    fell_tile_pixels image;
    const fell_tileset *tileset;
    bool is_opaque;
    bool fills_cell; /* It has the size and the place of its cell. */
} fell_scene_tile;

typedef struct fell_scene_object {
    const fell_tiled_object *object;
    fell_scene_tile tile;
} fell_scene_object;

typedef struct fell_scene_layer {
    const fell_tiled_layer *layer;
    fell_layer_paint paint;
    fell_tile_pixels image;
    GArray *objects; /* In the order of drawing. NULL in other layers. */
} fell_scene_layer;

typedef struct fell_tiled_scene {
    const fell_tiled *tiled;
    GArray *layers;    /* Those that show. */
    GHashTable *tiles; /* By global id, without flags. */
    double reach;      /* How far a tile may stick out of its cell. */
    fell_rect bounds;  /* The picture, in Tiled's pixels. */
    /* For each cell of an orthogonal map, 1 + the highest of the first layers whose tile hides all
     * beneath it, or 0. May be NULL. */
    uint8_t *floors;
    bool is_opaque;
    bool lacks_art;
} fell_tiled_scene;

/* The map and the images must outlive it. Release it whatever the outcome. */
fell_status fell_tiled_scene_start(const fell_context *ctx, fell_tiled *tiled,
                                   fell_image_store *images, fell_tiled_scene *scene,
                                   fell_error *err);
void fell_tiled_scene_release(fell_tiled_scene *scene);

/* The target counts from the corner of the picture at this scale. */
void fell_tiled_scene_draw(const fell_tiled_scene *scene, double scale,
                           const fell_sprite_target *target);

#endif
