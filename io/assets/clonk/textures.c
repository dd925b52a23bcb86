/* The pictures of textures, and the shapes that OpenClonk stamps them in. */
#include "assets/clonk/materials.h"
#include "image/decode.h"

#include <string.h>

enum {
    MAX_TEXTURE_BYTES = 256 << 20,
    PIXELS_IN_A_TILE_PIXEL = 4, /* Of the texture, along each side. */
    MAX_PIECES = 254,
};

const char *fell_materials_texture_path(const fell_materials *materials, const char *texture,
                                        const char *suffix)
{
    g_autofree char *first = g_ascii_strdown(texture, (gssize)strcspn(texture, "-"));
    g_autofree char *key = g_strconcat(first, suffix, NULL);
    return g_hash_table_lookup(materials->textures, key);
}

fell_status fell_materials_decode(const fell_context *ctx, const fell_materials *materials,
                                  const char *path, uint32_t **pixels, fell_point *size,
                                  fell_error *err)
{
    fell_source source;
    FELL_TRY(fell_groups_read(ctx, materials->groups, path, MAX_TEXTURE_BYTES, &source, err));
    g_autoptr(GBytes) bytes = g_bytes_new_static(source.text, source.size);
    const fell_status status = fell_image_decode(bytes, pixels, &size->x, &size->y, err);
    fell_file_release(&source);
    if (status != FELL_OK)
        fell_error_set_file(err, path);
    return status;
}

/* Each color that is not transparent is one piece. NULL if there are too many. */
static uint8_t *cut_pieces(const uint32_t *pixels, fell_point tile, int32_t step)
{
    g_autofree uint8_t *pieces = g_new0(uint8_t, (size_t)tile.x * (size_t)tile.y);
    uint32_t colors[MAX_PIECES];
    size_t count = 0;
    for (size_t i = 0; i < (size_t)tile.x * (size_t)tile.y; i++) {
        const size_t y = i / (size_t)tile.x * (size_t)step;
        const uint32_t pixel = pixels[(y * (size_t)tile.x + i % (size_t)tile.x) * (size_t)step];
        if (pixel >> 24 == 0)
            continue;

        size_t piece = 0;
        while (piece < count && colors[piece] != (pixel & 0xFFFFFF))
            piece++;
        if (piece == MAX_PIECES)
            return NULL;
        colors[piece] = pixel & 0xFFFFFF;
        count = MAX(count, piece + 1);
        pieces[i] = (uint8_t)(piece + 1);
    }
    return g_steal_pointer(&pieces);
}

static fell_status read_stamp(const fell_context *ctx, const fell_materials *materials,
                              const char *texture_path, const char *shape_path,
                              fell_clonk_stamp *stamp, fell_error *err)
{
    g_autofree uint32_t *texture = NULL;
    g_autofree uint32_t *shape = NULL;
    fell_point tile;
    fell_point size;
    FELL_TRY(fell_materials_decode(ctx, materials, texture_path, &texture, &tile, err));
    FELL_TRY(fell_materials_decode(ctx, materials, shape_path, &shape, &size, err));
    tile = (fell_point){tile.x / PIXELS_IN_A_TILE_PIXEL, tile.y / PIXELS_IN_A_TILE_PIXEL};

    const int32_t step = tile.x > 0 ? size.x / tile.x : 0;
    const bool fits = step > 0 && size.x == step * tile.x && size.y == (int64_t)step * tile.y;
    *stamp = (fell_clonk_stamp){tile.x, tile.y, fits ? cut_pieces(shape, tile, step) : NULL, 0};
    if (stamp->pieces)
        return FELL_OK;

    fell_error warning;
    if (fits)
        fell_error_set(&warning, FELL_OK, "the game ignores a shape with over %d colors",
                       MAX_PIECES);
    else
        fell_error_set(&warning, FELL_OK,
                       "the game ignores this shape, since its size is no multiple of %dx%d",
                       tile.x, tile.y);
    fell_error_set_file(&warning, shape_path);
    fell_context_warn(ctx, &warning);
    return FELL_OK;
}

fell_status fell_materials_stamp(const fell_context *ctx, fell_materials *materials,
                                 const fell_pair *pair, fell_clonk_stamp *stamp, fell_error *err)
{
    const char *texture = fell_materials_texture_path(materials, pair->texture, "");
    const char *shape = fell_materials_texture_path(materials, pair->texture, "_shape");
    *stamp = (fell_clonk_stamp){0};
    if (!texture || !shape || !fell_path_ends_in(shape, ".png") ||
        materials->engine != FELL_ENGINE_OPENCLONK)
        return FELL_OK;

    if (!g_hash_table_contains(materials->stamps, shape)) {
        FELL_TRY(read_stamp(ctx, materials, texture, shape, stamp, err));
        g_hash_table_insert(materials->stamps, (void *)shape, g_memdup2(stamp, sizeof *stamp));
    }
    *stamp = *(const fell_clonk_stamp *)g_hash_table_lookup(materials->stamps, shape);
    stamp->min_overlap = pair->material->min_overlap;
    return FELL_OK;
}
