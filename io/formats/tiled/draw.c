/* Draws the layers of a scene, each in Tiled's order. */
#include "formats/tiled/scene.h"

#include <fellmap/internal/rect.h>

#include <math.h>

typedef struct layer_drawer {
    const fell_tiled_scene *scene;
    const fell_scene_layer *shown;
    guint number; /* Of the layer, from 1. */
    const fell_sprite_target *target;
    double scale;
    cairo_matrix_t matrix;   /* From the layer's pixels to the picture's. */
    fell_position low, high; /* The target, in the layer's pixels. */
} layer_drawer;

/* Exact for quarter turns, which then need no smoothing. */
static void rotate(cairo_matrix_t *matrix, double degrees)
{
    const double angle = degrees * G_PI / 180;
    const bool is_square = fmod(degrees, 90) == 0;
    const double sine = is_square ? round(sin(angle)) : sin(angle);
    const double cosine = is_square ? round(cos(angle)) : cos(angle);
    cairo_matrix_multiply(matrix, &(cairo_matrix_t){cosine, sine, -sine, cosine, 0, 0}, matrix);
}

/* Draws a tile into the box at `corner`, in the coordinates of `matrix`. */
static void draw_tile(const layer_drawer *d, const fell_layer_paint *paint,
                      const fell_scene_tile *tile, uint32_t flags, cairo_matrix_t matrix,
                      fell_position corner, fell_position box)
{
    const fell_tile_pixels *image = &tile->image;
    fell_position scale = {box.x / image->width, box.y / image->height};
    if (tile->tileset->keeps_aspect)
        scale.x = scale.y = MIN(scale.x, scale.y);
    cairo_matrix_translate(&matrix, corner.x + tile->tileset->offset.x * scale.x + box.x / 2,
                           corner.y + tile->tileset->offset.y * scale.y + box.y / 2);

    bool flips_x = flags & FELL_GID_HORIZONTAL;
    bool flips_y = flags & FELL_GID_VERTICAL;
    if (d->scene->tiled->grid.orientation == FELL_HEXAGONAL) {
        rotate(&matrix,
               (flags & FELL_GID_DIAGONAL ? 60 : 0) + (flags & FELL_GID_HEX_120 ? 120 : 0));
    } else if (flags & FELL_GID_DIAGONAL) {
        /* It keeps standing on its lower left corner. */
        cairo_matrix_translate(&matrix, (box.y - box.x) / 2, (box.y - box.x) / 2);
        rotate(&matrix, 90);
        flips_x = flags & FELL_GID_VERTICAL;
        flips_y = !(flags & FELL_GID_HORIZONTAL);
    }
    cairo_matrix_scale(&matrix, flips_x ? -scale.x : scale.x, flips_y ? -scale.y : scale.y);
    cairo_matrix_translate(&matrix, -image->width / 2.0, -image->height / 2.0);

    /* Enlarging the whole picture keeps its pixels sharp. */
    const bool is_upright =
        (matrix.xx == 0 && matrix.yy == 0) || (matrix.xy == 0 && matrix.yx == 0);
    const bool is_snapped =
        d->scale != 1 || (matrix.x0 == floor(matrix.x0) && matrix.y0 == floor(matrix.y0));
    const fell_level_sprite sprite = {*image, tile->is_opaque,
                                      !is_upright || !is_snapped || scale.x != 1 || scale.y != 1,
                                      matrix};
    fell_sprite_draw(&sprite, paint, d->target);
}

static void draw_cell(const layer_drawer *d, fell_point cell)
{
    const fell_tiled_scene *scene = d->scene;
    const fell_tiled_layer *layer = d->shown->layer;
    const fell_gid_grid *cells = layer->node->cells;
    const uint32_t *gid = fell_gid_at(cells, cell);
    if (!(*gid & FELL_GID_MASK))
        return;
    const fell_scene_tile *tile =
        g_hash_table_lookup(scene->tiles, GUINT_TO_POINTER(*gid & FELL_GID_MASK));
    const bool stays_inside = tile->fills_cell && layer->offset.x == 0 && layer->offset.y == 0 &&
                              !(*gid & FELL_GID_DIAGONAL) &&
                              cells->area.width == scene->tiled->area.width;
    if (!tile->image.pixels ||
        (stays_inside && scene->floors && scene->floors[gid - cells->gids] > d->number))
        return;

    const fell_tiled_grid *grid = &scene->tiled->grid;
    const fell_position box = tile->tileset->fits_grid
                                  ? (fell_position){grid->tile_width, grid->tile_height}
                                  : (fell_position){tile->image.width, tile->image.height};
    fell_position corner = fell_cell_corner(grid, cell);
    corner.y += fell_cell_size(grid).y - box.y;
    draw_tile(d, &d->shown->paint, tile, *gid, d->matrix, corner, box);
}

static void draw_rows(const layer_drawer *d, fell_rect cells)
{
    const fell_tiled_grid *grid = &d->scene->tiled->grid;
    const char *order =
        fell_is_staggered(grid) ? NULL : fell_node_get(d->scene->tiled->root, "renderorder");
    const bool goes_left = order && g_str_has_prefix(order, "left");
    const bool goes_up = order && g_str_has_suffix(order, "up");

    /* The low columns of a row stand in front of its high ones. */
    const int passes = fell_is_staggered(grid) && !grid->staggers_rows ? 2 : 1;
    for (int32_t row = 0; row < cells.height * passes; row++) {
        for (int32_t column = 0; column < cells.width; column++) {
            const fell_point cell = {cells.x + (goes_left ? cells.width - 1 - column : column),
                                     cells.y + (goes_up ? cells.height - 1 - row : row / passes)};
            if (passes == 1 || fell_cell_is_shifted(grid, cell) == row % 2)
                draw_cell(d, cell);
        }
    }
}

/* A row of the screen has cells of one sum of coordinates, and a column those of one difference. */
static void draw_diagonals(const layer_drawer *d, fell_rect cells, fell_position low,
                           fell_position high)
{
    const fell_tiled_grid *grid = &d->scene->tiled->grid;
    const fell_point first = fell_cell_at(grid, low);
    const fell_point last = fell_cell_at(grid, high);
    const int64_t end =
        MIN((int64_t)last.x + last.y + 1, fell_rect_right(cells) + fell_rect_bottom(cells) - 2);
    for (int64_t sum = MAX((int64_t)first.x + first.y - 1, (int64_t)cells.x + cells.y); sum <= end;
         sum++) {
        const int64_t left =
            MAX(MAX(cells.x, sum - fell_rect_bottom(cells) + 1), (sum + first.x - first.y) / 2 - 2);
        const int64_t right =
            MIN(MIN(fell_rect_right(cells) - 1, sum - cells.y), (sum + last.x - last.y) / 2 + 2);
        for (int64_t x = left; x <= right; x++)
            draw_cell(d, (fell_point){(int32_t)x, (int32_t)(sum - x)});
    }
}

static void draw_tiles(const layer_drawer *d)
{
    const fell_tiled_grid *grid = &d->scene->tiled->grid;
    const double reach = d->scene->reach;
    const fell_position low = {d->low.x - reach, d->low.y - reach};
    const fell_position high = {d->high.x + reach, d->high.y + reach};
    const fell_rect cells = fell_rect_intersection(d->shown->layer->node->cells->area,
                                                   fell_cells_near(grid, low, high));
    if (fell_rect_is_empty(cells))
        return;
    if (grid->orientation == FELL_ISOMETRIC)
        draw_diagonals(d, cells, low, high);
    else
        draw_rows(d, cells);
}

static void draw_objects(const layer_drawer *d)
{
    const fell_tiled *tiled = d->scene->tiled;
    for (guint i = 0; i < d->shown->objects->len; i++) {
        const fell_scene_object *at = &g_array_index(d->shown->objects, fell_scene_object, i);
        const fell_tiled_object *object = at->object;
        const fell_position box = {object->size.x != 0 ? object->size.x : at->tile.image.width,
                                   object->size.y != 0 ? object->size.y : at->tile.image.height};
        const fell_position anchor = fell_object_anchor(tiled, object);
        const fell_position place = fell_object_to_screen(&tiled->grid, object->place);
        cairo_matrix_t matrix = d->matrix;
        cairo_matrix_translate(&matrix, place.x, place.y);
        rotate(&matrix, object->degrees);

        fell_layer_paint paint = d->shown->paint;
        paint.opacity = (uint32_t)(paint.opacity * CLAMP(object->opacity, 0, 1));
        if (at->tile.image.pixels)
            draw_tile(d, &paint, &at->tile, object->tile, matrix,
                      (fell_position){-anchor.x * box.x, -anchor.y * box.y}, box);
    }
}

static void draw_image(const layer_drawer *d)
{
    const fell_tile_pixels *image = &d->shown->image;
    if (!image->pixels)
        return;
    const fell_node *node = d->shown->layer->node;
    const bool repeats_x = fell_node_number(node, "repeatx", 0) != 0;
    const bool repeats_y = fell_node_number(node, "repeaty", 0) != 0;
    const fell_position first = {repeats_x ? floor(d->low.x / image->width) : 0,
                                 repeats_y ? floor(d->low.y / image->height) : 0};
    const int64_t columns = repeats_x ? (int64_t)((d->high.x - d->low.x) / image->width) + 2 : 1;
    const int64_t rows = repeats_y ? (int64_t)((d->high.y - d->low.y) / image->height) + 2 : 1;
    for (int64_t y = 0; y < rows; y++) {
        for (int64_t x = 0; x < columns; x++) {
            fell_level_sprite sprite = {.image = *image, .matrix = d->matrix};
            cairo_matrix_translate(&sprite.matrix, (first.x + (double)x) * image->width,
                                   (first.y + (double)y) * image->height);
            fell_sprite_draw(&sprite, &d->shown->paint, d->target);
        }
    }
}

void fell_tiled_scene_draw(const fell_tiled_scene *scene, double scale,
                           const fell_sprite_target *target)
{
    const fell_rect area = target->area;
    const fell_rect whole = {0, 0, scene->bounds.width, scene->bounds.height};
    const bool is_covered = scene->is_opaque && scale == 1 && fell_rect_contains(whole, area);
    for (size_t y = 0; y < (size_t)area.height && !is_covered; y++)
        memset(target->pixels + y * target->stride, 0, (size_t)area.width * sizeof *target->pixels);

    for (guint i = 0; i < scene->layers->len; i++) {
        layer_drawer d = {.scene = scene,
                          .shown = &g_array_index(scene->layers, fell_scene_layer, i),
                          .number = i + 1,
                          .target = target,
                          .scale = scale};
        const fell_tiled_layer *layer = d.shown->layer;
        const fell_position shift = {layer->offset.x - scene->bounds.x,
                                     layer->offset.y - scene->bounds.y};
        cairo_matrix_init(&d.matrix, scale, 0, 0, scale, shift.x * scale, shift.y * scale);
        d.low = (fell_position){area.x / scale - shift.x, area.y / scale - shift.y};
        d.high = (fell_position){(area.x + area.width) / scale - shift.x,
                                 (area.y + area.height) / scale - shift.y};
        if (layer->kind == FELL_LAYER_TILES)
            draw_tiles(&d);
        else if (layer->kind == FELL_LAYER_OBJECTS)
            draw_objects(&d);
        else
            draw_image(&d);
    }
}
