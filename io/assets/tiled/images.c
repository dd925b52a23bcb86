#include "assets/tiled/images.h"

#include "image/decode.h"

#include <fellmap/internal/work.h>

enum {
    SAMPLES = 32,         /* Along each side of a tile, at least, for its average color. */
    COST_OF_A_FILE = 1024 /* In pixels. */
};

typedef struct stored_image {
    fell_tile_pixels whole;
    int64_t budget; /* That it was tried with. */
} stored_image;

struct fell_image_store {
    GMutex lock;
    GHashTable *images; /* By path and clear color. */
    int64_t spent;
};

static void destroy_image(void *data)
{
    g_free((void *)((stored_image *)data)->whole.pixels);
    g_free(data);
}

fell_image_store *fell_image_store_create(void)
{
    fell_image_store *store = g_new0(fell_image_store, 1);
    g_mutex_init(&store->lock);
    store->images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, destroy_image);
    return store;
}

void fell_image_store_destroy(fell_image_store *store)
{
    if (!store)
        return;
    g_hash_table_unref(store->images);
    g_mutex_clear(&store->lock);
    g_free(store);
}

/* NULL if it cannot be read. */
static GBytes *read_bytes(const fell_context *ctx, const fell_tiled_image *image, int64_t pixels)
{
    if (!image->path) {
        size_t size;
        guchar *bytes = g_base64_decode(image->embedded, &size);
        return g_bytes_new_take(bytes, size);
    }

    fell_source file;
    if (!g_file_test(image->path, G_FILE_TEST_IS_REGULAR) ||
        fell_file_read(ctx, image->path, (size_t)pixels * 4, &file, NULL) != FELL_OK)
        return NULL;
    return g_bytes_new_take((void *)file.text, file.size);
}

static fell_tile_pixels decode(const fell_context *ctx, fell_image_store *store,
                               const fell_tiled_image *image, int64_t budget)
{
    fell_tile_pixels whole = {0};
    uint32_t *pixels = NULL;
    store->spent += COST_OF_A_FILE;
    g_autoptr(GBytes) bytes =
        store->spent < budget ? read_bytes(ctx, image, budget - store->spent) : NULL;
    if (!bytes)
        return whole;
    store->spent += (int64_t)g_bytes_get_size(bytes) / 16;
    if (fell_image_decode_any(bytes, budget - store->spent, &pixels, &whole.width, &whole.height,
                              NULL) != FELL_OK)
        return (fell_tile_pixels){0};

    const size_t count = (size_t)whole.width * (size_t)whole.height;
    store->spent += (int64_t)count;
    for (size_t i = 0; image->clear && i < count; i++)
        pixels[i] = pixels[i] == image->clear ? 0 : pixels[i];
    whole.pixels = pixels;
    whole.stride = (size_t)whole.width;
    return whole;
}

fell_tile_pixels fell_image_store_get(const fell_context *ctx, fell_image_store *store,
                                      const fell_tiled_image *image, int64_t budget)
{
    if ((!image->path && !image->embedded) || fell_context_canceled(ctx))
        return (fell_tile_pixels){0};
    g_autofree char *sum =
        image->path ? NULL : g_compute_checksum_for_string(G_CHECKSUM_SHA1, image->embedded, -1);
    char *key = g_strdup_printf("%08x %s", image->clear, sum ? sum : image->path);

    g_mutex_lock(&store->lock);
    stored_image *stored = g_hash_table_lookup(store->images, key);
    if (stored)
        g_free(key);
    else
        g_hash_table_insert(store->images, key, stored = g_new0(stored_image, 1));
    if (!stored->whole.pixels && stored->budget < budget)
        *stored = (stored_image){decode(ctx, store, image, budget),
                                 fell_context_canceled(ctx) ? 0 : budget};
    const fell_tile_pixels whole = stored->whole;
    g_mutex_unlock(&store->lock);
    return whole;
}

fell_tile_pixels fell_image_store_tile(const fell_context *ctx, fell_image_store *store,
                                       const fell_tileset *tileset, uint32_t id, int64_t budget)
{
    const fell_tiled_tile *tile = fell_tileset_tile(tileset, id);
    const bool has_own = tile->image.path || tile->image.embedded;
    const fell_tile_pixels whole =
        fell_image_store_get(ctx, store, has_own ? &tile->image : &tileset->image, budget);

    int64_t x = tile->part.x;
    int64_t y = tile->part.y;
    fell_point size = {tile->part.width ? tile->part.width : whole.width,
                       tile->part.height ? tile->part.height : whole.height};
    if (!has_own) {
        /* The size that the tileset states for its image may be out of date. */
        size = (fell_point){tileset->tile_width, tileset->tile_height};
        const int64_t step = MAX(size.x + tileset->spacing, 1);
        const int64_t columns = MAX((whole.width - tileset->margin + tileset->spacing) / step, 1);
        x = tileset->margin + id % columns * step;
        y = tileset->margin + id / columns * (size.y + tileset->spacing);
    }

    if (!whole.pixels || MIN(size.x, size.y) < 1 || x + size.x > whole.width ||
        y + size.y > whole.height)
        return (fell_tile_pixels){0};
    return (fell_tile_pixels){whole.pixels + y * whole.width + x, size.x, size.y, whole.stride};
}

bool fell_image_store_may_have(fell_image_store *store, const fell_tileset *tileset, uint32_t id)
{
    return fell_tileset_may_have(tileset, id) ||
           fell_image_store_tile(NULL, store, tileset, id, FELL_ART_BUDGET).pixels;
}

uint32_t fell_tile_pixels_color(const fell_tile_pixels *tile)
{
    uint32_t sums[3] = {0};
    uint32_t alphas = 0;
    uint32_t count = 0;
    for (int32_t y = 0; y < tile->height; y += MAX(tile->height / SAMPLES, 1)) {
        for (int32_t x = 0; x < tile->width; x += MAX(tile->width / SAMPLES, 1), count++) {
            const uint32_t pixel = tile->pixels[(size_t)y * tile->stride + (size_t)x];
            alphas += pixel >> 24;
            for (unsigned i = 0; i < 3; i++)
                sums[i] += (pixel >> 8 * i & 0xFF) * (pixel >> 24);
        }
    }

    uint32_t color = alphas / MAX(count, 1) << 24;
    for (unsigned i = 0; i < 3; i++)
        color |= sums[i] / MAX(alphas, 1) << 8 * i;
    return color;
}
