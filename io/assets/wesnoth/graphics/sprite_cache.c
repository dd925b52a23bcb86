#include "assets/wesnoth/graphics/sprite_cache.h"

#include "assets/wesnoth/graphics/parsed_rule.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = FELL_HEX_SIDE,
    SHARD_COUNT = 64, /* So that threads seldom wait for a lock. */
};

/* A sprite, after the three fields that are its key. */
typedef struct sprite_entry {
    const fell_frame *frame;
    fell_cut cut;
    int32_t side;
    fell_sprite sprite;
} sprite_entry;

/* A part of the cache with its own lock. The hash of a key picks the shard. */
typedef struct shard {
    GMutex lock;
    GHashTable *entries;
} shard;

struct fell_sprite_cache {
    fell_image_cache *image_cache;
    shard shards[SHARD_COUNT];
};

static guint hash_entry(const void *data)
{
    const sprite_entry *e = data;
    const uint64_t mixed = (uintptr_t)e->frame + (uint64_t)e->cut.x * 7919 +
                           (uint64_t)e->cut.y * 104729 + (uint64_t)e->side;
    return (guint)(mixed * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

static gboolean same_entry(const void *first, const void *second)
{
    const sprite_entry *a = first;
    const sprite_entry *b = second;
    return a->frame == b->frame && a->cut.x == b->cut.x && a->cut.y == b->cut.y &&
           a->cut.from_center == b->cut.from_center && a->side == b->side;
}

static void free_entry(void *data)
{
    sprite_entry *e = data;
    if (e->sprite.image)
        pixman_image_unref(e->sprite.image);
    g_free(e);
}

fell_sprite_cache *fell_sprite_cache_create(fell_image_cache *image_cache)
{
    fell_sprite_cache *cache = g_new(fell_sprite_cache, 1);
    cache->image_cache = image_cache;
    for (shard *each = cache->shards; each < cache->shards + SHARD_COUNT; each++) {
        g_mutex_init(&each->lock);
        each->entries = g_hash_table_new_full(hash_entry, same_entry, free_entry, NULL);
    }
    return cache;
}

void fell_sprite_cache_destroy(fell_sprite_cache *cache)
{
    for (size_t i = 0; cache && i < SHARD_COUNT; i++) {
        g_mutex_clear(&cache->shards[i].lock);
        g_hash_table_unref(cache->shards[i].entries);
    }
    g_free(cache);
}

void fell_square_scale(pixman_image_t *square, int32_t side, fell_point corner, pixman_image_t *to)
{
    const pixman_fixed_t step = pixman_int_to_fixed(SIDE) / side;
    pixman_transform_t transform;
    pixman_transform_init_scale(&transform, step, step);
    pixman_image_set_transform(square, &transform);
    pixman_image_set_repeat(square, PIXMAN_REPEAT_PAD);

    int count = 0;
    pixman_fixed_t *box = side < SIDE
                              ? pixman_filter_create_separable_convolution(
                                    &count, step, step, PIXMAN_KERNEL_BOX, PIXMAN_KERNEL_BOX,
                                    PIXMAN_KERNEL_BOX, PIXMAN_KERNEL_BOX, 3, 3)
                              : NULL;
    pixman_image_set_filter(
        square, box ? PIXMAN_FILTER_SEPARABLE_CONVOLUTION : PIXMAN_FILTER_BILINEAR, box, count);
    free(box);

    pixman_image_composite32(PIXMAN_OP_SRC, square, NULL, to, corner.x, corner.y, 0, 0, 0, 0,
                             pixman_image_get_width(to), pixman_image_get_height(to));
}

/* The game divides by 256 when it blends, so each clear layer darkens a little. That adds up. */
static uint32_t premultiplied(uint32_t color)
{
    const uint32_t alpha = color >> 24;
    const uint32_t red_blue = (color & 0xFF00FF) * alpha >> 8 & 0xFF00FF;
    const uint32_t green = (color & 0xFF00) * alpha >> 8 & 0xFF00;
    return alpha == 255 ? color : alpha == 0 ? 0 : MIN(alpha + 2, 255) << 24 | red_blue | green;
}

/* The outline is that of the game's terrain/alphamask.png. */
static void cut_square(const fell_image *image, fell_cut cut, uint32_t square[SIDE][SIDE])
{
    const int32_t left = cut.x + (cut.from_center ? image->width / 2 : 0);
    const int32_t top = cut.y + (cut.from_center ? image->height / 2 : 0);

    for (int32_t y = MAX(-top, 0); y < MIN(SIDE, image->height - top); y++) {
        const int32_t inset = (abs(2 * y + 1 - SIDE) + 1) / 4;
        const uint32_t *row = image->pixels + (size_t)(top + y) * (size_t)image->width;
        for (int32_t x = MAX(inset, -left); x < MIN(SIDE - inset, image->width - left); x++)
            square[y][x] = premultiplied(row[left + x]);
        for (int32_t x = 0; x < inset; x++) {
            square[y][x] = square[y][inset];
            square[y][SIDE - 1 - x] = square[y][SIDE - 1 - inset];
        }
    }
}

/* Keeps the smallest box around all that shows. */
static fell_status trim(uint32_t square[SIDE][SIDE], int32_t side, fell_sprite *sprite,
                        fell_error *err)
{
    fell_point min = {side, side};
    fell_point max = {-1, -1};
    uint32_t all = UINT32_MAX;
    uint32_t columns[SIDE] = {0};

    for (int32_t y = 0; y < side; y++) {
        uint32_t any = 0;
        for (int32_t x = 0; x < side; x++) {
            all &= square[y][x];
            any |= square[y][x];
            columns[x] |= square[y][x];
        }
        min.y = any ? MIN(min.y, y) : min.y;
        max.y = any ? y : max.y;
    }

    for (int32_t x = 0; x < side; x++) {
        min.x = columns[x] ? MIN(min.x, x) : min.x;
        max.x = columns[x] ? x : max.x;
    }
    if (max.y < 0)
        return FELL_OK;

    const fell_rect box = {min.x, min.y, max.x + 1 - min.x, max.y + 1 - min.y};
    *sprite = (fell_sprite){
        pixman_image_create_bits_no_clear(PIXMAN_a8r8g8b8, box.width, box.height, NULL, 0), box,
        all >> 24 == 255};
    if (!sprite->image)
        return FELL_FAIL_MEMORY(err);

    for (int32_t y = 0; y < box.height; y++)
        memcpy(pixman_image_get_data(sprite->image) +
                   y * pixman_image_get_stride(sprite->image) / 4,
               &square[box.y + y][box.x], (size_t)box.width * sizeof(uint32_t));

    /* An image's first use writes to it, so that must come before threads share it. */
    pixman_image_composite32(PIXMAN_OP_DST, sprite->image, NULL, sprite->image, 0, 0, 0, 0, 0, 0, 1,
                             1);
    return FELL_OK;
}

static fell_status make_sprite(fell_image_cache *image_cache, sprite_entry *e, fell_error *err)
{
    g_autoptr(fell_image) image = NULL;
    fell_error fault;
    const fell_status status = fell_image_cache_image(image_cache, e->frame->path, &image, &fault);
    if (status != FELL_OK) {
        fell_error_set(err, status, "%s: %s", e->frame->path, fault.message);
        fell_slice_locate(e->frame->origin, err);
        return status;
    }

    uint32_t square[SIDE][SIDE] = {0};
    cut_square(image, e->cut, square);
    if (e->side == SIDE)
        return trim(square, SIDE, &e->sprite, err);

    uint32_t small[SIDE][SIDE] = {0};
    pixman_image_t *from =
        pixman_image_create_bits(PIXMAN_a8r8g8b8, SIDE, SIDE, *square, sizeof *square);
    pixman_image_t *to =
        pixman_image_create_bits(PIXMAN_a8r8g8b8, e->side, e->side, *small, sizeof *small);
    if (from && to)
        fell_square_scale(from, e->side, (fell_point){0, 0}, to);
    const fell_status trimmed =
        from && to ? trim(small, e->side, &e->sprite, err) : FELL_FAIL_MEMORY(err);
    g_clear_pointer(&from, pixman_image_unref);
    g_clear_pointer(&to, pixman_image_unref);
    return trimmed;
}

/* Two threads may make one sprite at once. That costs no more time than waiting would. */
fell_status fell_sprite_cache_get(fell_sprite_cache *cache, const fell_frame *frame, fell_cut cut,
                                  int32_t side, const fell_sprite **sprite, fell_error *err)
{
    assert(side > 0 && side <= SIDE);

    sprite_entry wanted = {frame, cut, .side = side};
    shard *own = &cache->shards[hash_entry(&wanted) >> 16 & (SHARD_COUNT - 1)];
    g_mutex_lock(&own->lock);
    sprite_entry *found = g_hash_table_lookup(own->entries, &wanted);
    g_mutex_unlock(&own->lock);

    if (!found) {
        FELL_TRY(make_sprite(cache->image_cache, &wanted, err));
        g_mutex_lock(&own->lock);
        found = g_hash_table_lookup(own->entries, &wanted);
        if (found) {
            g_clear_pointer(&wanted.sprite.image, pixman_image_unref);
        } else {
            found = g_memdup2(&wanted, sizeof wanted);
            g_hash_table_add(own->entries, found);
        }
        g_mutex_unlock(&own->lock);
    }

    *sprite = &found->sprite;
    return FELL_OK;
}
