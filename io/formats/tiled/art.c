#include "formats/tiled/art.h"

#include "image/decode.h"

#include <fellmap/internal/work.h>

#include <string.h>

enum {
    SAMPLES = 32,         /* Along each side of a tile, at least, for its average color. */
    COST_OF_A_FILE = 1024 /* In pixels. */
};

typedef struct picture {
    uint32_t *pixels;
    int32_t width, height;
} picture;

static void destroy_picture(void *data)
{
    g_free(((picture *)data)->pixels);
    g_free(data);
}

fell_tile_art fell_tile_art_start(const fell_context *ctx, int64_t budget)
{
    return (fell_tile_art){
        ctx, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, destroy_picture), budget};
}

void fell_tile_art_release(fell_tile_art *art)
{
    g_hash_table_unref(art->images);
}

static bool afford(fell_tile_art *art, double pixels)
{
    const bool fits = pixels <= (double)art->budget && !fell_context_canceled(art->ctx);
    art->budget -= fits ? (int64_t)pixels : 0;
    return fits;
}

/* By the header of a BMP or a PNG. The size that the tileset states may be out of date. */
static double count_pixels(const fell_source *file)
{
    int32_t size[2] = {0};
    const bool is_bmp = g_str_has_prefix(file->text, "BM");
    if (file->size >= 18 + sizeof size)
        memcpy(size, file->text + (is_bmp ? 18 : 16), sizeof size);
    const double pixels = is_bmp ? (double)GINT32_FROM_LE(size[0]) * GINT32_FROM_LE(size[1])
                                 : (double)GINT32_FROM_BE(size[0]) * GINT32_FROM_BE(size[1]);
    return ABS(pixels);
}

static const picture *load(fell_tile_art *art, const fell_tiled_image *image)
{
    picture *p = g_hash_table_lookup(art->images, image->path);
    if (p)
        return p;
    g_hash_table_insert(art->images, (void *)image->path, p = g_new0(picture, 1));

    fell_source file;
    if (!afford(art, COST_OF_A_FILE) || !g_file_test(image->path, G_FILE_TEST_IS_REGULAR) ||
        fell_file_read(art->ctx, image->path, (size_t)art->budget * 4, &file, NULL) != FELL_OK)
        return p;

    g_autoptr(GBytes) bytes = g_bytes_new_take((void *)file.text, file.size);
    if (afford(art, (double)file.size / 16) && afford(art, count_pixels(&file)))
        fell_image_decode(bytes, &p->pixels, &p->width, &p->height, NULL);
    for (size_t i = 0; image->clear && p->pixels && i < (size_t)p->width * (size_t)p->height; i++)
        p->pixels[i] = p->pixels[i] == image->clear ? 0 : p->pixels[i];
    return p;
}

/* Gives the tile's first pixel and its size, or NULL. */
static const uint32_t *find_tile(fell_tile_art *art, const fell_tileset *tileset, uint32_t id,
                                 fell_point *size, size_t *stride)
{
    const fell_tiled_tile *tile = fell_tileset_tile(tileset, id);
    const fell_tiled_image *image = tile->image.path ? &tile->image : &tileset->image;
    const picture *p = image->path ? load(art, image) : NULL;
    if (!p || !p->pixels)
        return NULL;

    int64_t x = tile->part.x;
    int64_t y = tile->part.y;
    *size = (fell_point){tile->part.width ? tile->part.width : p->width,
                         tile->part.height ? tile->part.height : p->height};
    if (!tile->image.path) {
        *size = (fell_point){tileset->tile_width, tileset->tile_height};
        const int64_t step = MAX(size->x + tileset->spacing, 1);
        const int64_t columns = MAX((p->width - tileset->margin + tileset->spacing) / step, 1);
        x = tileset->margin + id % columns * step;
        y = tileset->margin + id / columns * (size->y + tileset->spacing);
    }

    *stride = (size_t)p->width;
    return MIN(size->x, size->y) > 0 && x + size->x <= p->width && y + size->y <= p->height
               ? p->pixels + y * p->width + x
               : NULL;
}

bool fell_tile_art_color(fell_tile_art *art, const fell_tileset *tileset, uint32_t id,
                         uint32_t *color)
{
    fell_point size;
    size_t stride;
    const uint32_t *pixels = find_tile(art, tileset, id, &size, &stride);
    if (!pixels)
        return false;

    uint32_t sums[3] = {0};
    uint32_t alphas = 0;
    uint32_t count = 0;
    for (int32_t y = 0; y < size.y; y += MAX(size.y / SAMPLES, 1)) {
        for (int32_t x = 0; x < size.x; x += MAX(size.x / SAMPLES, 1), count++) {
            const uint32_t pixel = pixels[(size_t)y * stride + (size_t)x];
            alphas += pixel >> 24;
            for (unsigned i = 0; i < 3; i++)
                sums[i] += (pixel >> 8 * i & 0xFF) * (pixel >> 24);
        }
    }

    *color = alphas / MAX(count, 1) << 24;
    for (unsigned i = 0; i < 3; i++)
        *color |= sums[i] / MAX(alphas, 1) << 8 * i;
    return true;
}

uint32_t *fell_tile_art_row(fell_tile_art *art, const fell_tileset *tileset, uint32_t first,
                            int32_t count)
{
    const size_t width = (size_t)tileset->tile_width;
    const size_t height = (size_t)tileset->tile_height;
    if (!afford(art, (double)width * (double)height * count))
        return NULL;

    g_autofree uint32_t *row = g_new(uint32_t, width * height * (size_t)count);
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        fell_point size;
        size_t stride;
        const uint32_t *pixels = find_tile(art, tileset, first + i, &size, &stride);
        if (!pixels || size.x != tileset->tile_width || size.y != tileset->tile_height)
            return NULL;
        for (size_t y = 0; y < height; y++)
            memcpy(row + (y * (size_t)count + i) * width, pixels + y * stride, width * sizeof *row);
    }
    return g_steal_pointer(&row);
}
