/* A landscape as a picture: each pixel from its material's texture, over that of its background. */
#include "formats/picture/textures.h"
#include "formats/clonk/bitmap.h"
#include "image/decode.h"
#include "image/png.h"

#include <fellmap/internal/work.h>

#include <string.h>

enum {
    MAX_TEXTURE_BYTES = 256 << 20
};

/* Without pixels it is one color. */
typedef struct texture {
    const char *path;
    uint32_t *pixels;
    int32_t width, height;
    uint32_t color;
} texture;

typedef struct painter {
    const fell_context *ctx;
    const fell_view *view;
    fell_rect region;
    int32_t cell;
    texture textures[FELL_INDICES];
    uint8_t (*layers)[2]; /* For each palette entry: its foreground and its background. */
} painter;

static fell_status load_texture(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    painter *p = user;
    texture *t = &p->textures[item];
    fell_source source;
    if (!t->path)
        return FELL_OK;
    FELL_TRY(fell_file_read(p->ctx, t->path, MAX_TEXTURE_BYTES, &source, err));
    g_autoptr(GBytes) bytes = g_bytes_new_static(source.text, source.size);
    const fell_status status = fell_image_decode(bytes, &t->pixels, &t->width, &t->height, err);
    fell_file_release(&source);
    if (status != FELL_OK)
        fell_error_set_file(err, t->path);
    return status;
}

static uint32_t texel(const texture *t, int32_t x, int32_t y)
{
    return t->pixels
               ? t->pixels[(size_t)(y % t->height) * (size_t)t->width + (size_t)(x % t->width)]
               : t->color;
}

static uint32_t over(uint32_t top, uint32_t under)
{
    const uint32_t alpha = top >> 24;
    uint32_t mixed = 0xFF000000;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((top >> shift & 255) * alpha + (under >> shift & 255) * (255 - alpha) + 127) / 255
                 << shift;
    return mixed;
}

static fell_status draw(const void *source, fell_rect area, void *pixels, size_t stride,
                        fell_error *err)
{
    const painter *p = source;
    const int32_t left = p->region.x + area.x / p->cell;
    const fell_rect row = {left, 0, p->region.x + (area.x + area.width - 1) / p->cell + 1 - left,
                           1};
    g_autofree uint16_t *cells = g_new(uint16_t, (size_t)row.width);
    for (int32_t down = 0; down < area.height; down++) {
        const int32_t y = p->region.y + (area.y + down) / p->cell;
        uint32_t *to = (uint32_t *)pixels + (size_t)down * stride;
        FELL_TRY(fell_view_read(p->view, FELL_PLANE_TERRAIN, (fell_rect){row.x, y, row.width, 1},
                                cells, 0, err));
        for (int32_t across = 0; across < area.width; across++) {
            const int32_t x = p->region.x + (area.x + across) / p->cell;
            const uint8_t *layers = p->layers[cells[x - left]];
            const uint32_t front = layers[0] ? texel(&p->textures[layers[0]], x, y) : 0;
            to[across] =
                front >> 24 == 255
                    ? front
                    : over(front, over(texel(&p->textures[layers[1]], x, y), p->textures->color));
        }
    }
    return FELL_OK;
}

static fell_status choose(painter *p, fell_materials *materials, const fell_writing *writing,
                          fell_error *err)
{
    const char *lacking = NULL;
    p->textures->color = fell_palette_entry_color(&(fell_palette_entry){.terrain = "Sky"});
    for (size_t i = 0; i < fell_view_palette_size(p->view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(p->view, i);
        FELL_TRY(fell_materials_index(materials, entry.terrain, entry.texture, entry.index,
                                      &p->layers[i][0], err));
        p->layers[i][1] = entry.underground ? fell_materials_tunnel(materials) : 0;
        if (*entry.background)
            FELL_TRY(fell_materials_index(materials, entry.background, "", entry.background_index,
                                          &p->layers[i][1], err));
        for (size_t n = 0; n < 2; n++) {
            const fell_pair *pair = &materials->pairs[p->layers[i][n]];
            texture *t = &p->textures[p->layers[i][n]];
            if (!p->layers[i][n] || t->color)
                continue;
            g_autofree char *key = g_ascii_strdown(pair->material ? pair->texture : "", -1);
            t->path = g_hash_table_lookup(materials->textures, key);
            t->color = fell_terrain_set_describe(
                           writing->options->picture.terrain,
                           pair->material ? &(fell_palette_entry){pair->material->name, "",
                                                                  .texture = pair->texture}
                                          : &entry)
                           .color;
            lacking = t->path ? lacking : pair->material ? pair->material->name : entry.terrain;
        }
    }

    if (lacking) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK,
                       "some materials, such as '%s', have no texture here and get a color",
                       lacking);
        fell_materials_advise(&warning);
        fell_context_warn(p->ctx, &warning);
    }
    return fell_work_run(p->ctx, &(fell_work){load_texture, p, FELL_INDICES, NULL}, err);
}

fell_status fell_landscape_draw(const fell_writing *writing, fell_error *err)
{
    const fell_render_options *options = &writing->options->picture;
    const fell_rect all = fell_view_bounds(writing->view, FELL_PLANE_TERRAIN);
    const fell_rect region = options->region.width ? options->region : all;
    if (MIN(region.x, region.y) < 0 || MIN(region.width, region.height) < 1 ||
        region.width > all.width - region.x || region.height > all.height - region.y)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the region %d,%d,%dx%d is not inside the map's %dx%d cells", region.x,
                         region.y, region.width, region.height, all.width, all.height);
    if (options->shrink > 1 ||
        (int64_t)MAX(region.width, region.height) * options->cell > FELL_MAX_PICTURE_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "a textured picture cannot shrink, and has up to %d pixels a side",
                         FELL_MAX_PICTURE_SIDE);

    g_autoptr(fell_materials) own = NULL;
    fell_materials *materials;
    FELL_TRY(fell_materials_for_saving(writing, &own, &materials, err));

    painter p = {writing->ctx, writing->view, region, MAX(options->cell, 1),
                 .layers = g_malloc0_n(fell_view_palette_size(writing->view), sizeof *p.layers)};
    fell_status status = choose(&p, materials, writing, err);
    if (status == FELL_OK)
        status = fell_png_write(writing->ctx,
                                &(fell_picture){region.width * p.cell, region.height * p.cell,
                                                .is_opaque = true, .draw = draw, .source = &p},
                                writing->output, err);
    for (size_t i = 0; i < FELL_INDICES; i++)
        g_free(p.textures[i].pixels);
    g_free(p.layers);
    return status;
}
