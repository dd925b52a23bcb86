/* A landscape as a picture: each pixel from its material's texture, over that of its background. */
#include "formats/picture/textures.h"
#include "formats/clonk/bitmap.h"
#include "image/png.h"

#include <fellmap/internal/work.h>

#include <string.h>

/* Without pixels it is one color. */
typedef struct texture {
    const char *path;
    uint32_t *pixels;
    fell_point size;
    uint32_t color;
} texture;

typedef struct painter {
    const fell_context *ctx;
    const fell_view *view;
    fell_rect region;
    int32_t cell;
    const fell_materials *materials;
    texture textures[FELL_INDICES];
    uint8_t (*layers)[2]; /* For each palette entry: its foreground and its background. */
} painter;

/* Gives each pixel the mean of `span` pixels from it on, along one axis, where the texture repeats.
 */
static void blur(const uint32_t *from, uint32_t *to, fell_point size, fell_point step, int32_t span)
{
    for (int32_t y = 0; y < size.y; y++) {
        for (int32_t x = 0; x < size.x; x++) {
            uint64_t sums = 0; /* Of the four channels, in 16 bits each. */
            fell_point at = {x, y};
            for (int32_t n = 0; n < span; n++) {
                const uint64_t pixel = from[(size_t)at.y * (size_t)size.x + (size_t)at.x];
                sums += (pixel | pixel << 24) & 0x00FF00FF00FF00FF;
                at.x = at.x + step.x == size.x ? 0 : at.x + step.x;
                at.y = at.y + step.y == size.y ? 0 : at.y + step.y;
            }

            static const int shifts[] = {0, 16, 8, 24};
            *to = 0;
            for (int i = 0; i < 4; i++)
                *to |= ((uint32_t)(sums >> 16 * i & 0xFFFF) + (uint32_t)span / 2) / (uint32_t)span
                       << shifts[i];
            to++;
        }
    }
}

/* Where one pixel of the picture covers several of the texture, it shows their mean. */
static fell_status load_texture(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    painter *p = user;
    texture *t = &p->textures[item];
    if (!t->path)
        return FELL_OK;
    FELL_TRY(fell_materials_decode(p->ctx, p->materials, t->path, &t->pixels, &t->size, err));

    const int32_t span = p->materials->texture_zoom / p->cell;
    if (span > 1) {
        g_autofree uint32_t *across = g_new(uint32_t, (size_t)t->size.x * (size_t)t->size.y);
        blur(t->pixels, across, t->size, (fell_point){1, 0}, span);
        blur(across, t->pixels, t->size, (fell_point){0, 1}, span);
    }
    return FELL_OK;
}

static uint32_t texel(const texture *t, int32_t x, int32_t y)
{
    return t->pixels
               ? t->pixels[(size_t)(y % t->size.y) * (size_t)t->size.x + (size_t)(x % t->size.x)]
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

/* The texture's pixel for one of the picture, in a region that starts at this cell. */
static int32_t texture_place(const painter *p, int32_t first_cell, int32_t pixel)
{
    const int32_t zoom = p->materials->texture_zoom;
    return (first_cell + pixel / p->cell) * zoom + pixel % p->cell * zoom / p->cell;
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
        const int32_t v = texture_place(p, p->region.y, area.y + down);
        uint32_t *to = (uint32_t *)pixels + (size_t)down * stride;
        FELL_TRY(fell_view_read(p->view, FELL_PLANE_TERRAIN, (fell_rect){row.x, y, row.width, 1},
                                cells, 0, err));
        for (int32_t across = 0; across < area.width; across++) {
            const int32_t x = p->region.x + (area.x + across) / p->cell;
            const int32_t u = texture_place(p, p->region.x, area.x + across);
            const uint8_t *layers = p->layers[cells[x - left]];
            const uint32_t front = layers[0] ? texel(&p->textures[layers[0]], u, v) : 0;
            to[across] =
                front >> 24 == 255
                    ? front
                    : over(front, over(texel(&p->textures[layers[1]], u, v), p->textures->color));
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
        FELL_TRY(fell_materials_indices(materials, &entry, p->layers[i], err));
        for (size_t n = 0; n < 2; n++) {
            const fell_pair *pair = &materials->pairs[p->layers[i][n]];
            texture *t = &p->textures[p->layers[i][n]];
            if (!p->layers[i][n] || t->color)
                continue;
            t->path =
                fell_materials_texture_path(materials, pair->material ? pair->texture : "", "");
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

    painter p = {writing->ctx,
                 writing->view,
                 region,
                 MAX(options->cell, 1),
                 materials,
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
