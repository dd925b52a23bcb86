#include "formats/tiled/sprite.h"

#include <fellmap/internal/blend.h>
#include <fellmap/internal/rect.h>

#include <math.h>

enum {
    STRETCH = 256, /* Pixels that are handled at once. */
    FAR = 1 << 29,
};

static uint32_t scale_channel(uint32_t value, uint32_t factor)
{
    return (value * factor + 127) / 255;
}

static uint32_t premultiply(uint32_t pixel)
{
    uint32_t result = pixel & 0xFF000000;
    for (int shift = 0; shift < 24; shift += 8)
        result |= scale_channel(pixel >> shift & 255, pixel >> 24) << shift;
    return result;
}

static uint32_t unpremultiply(uint32_t pixel)
{
    const uint32_t alpha = pixel >> 24;
    if (alpha == 0 || alpha == 255)
        return alpha ? pixel : 0;
    uint32_t result = pixel & 0xFF000000;
    for (int shift = 0; shift < 24; shift += 8)
        result |= MIN(((pixel >> shift & 255) * 255 + alpha / 2) / alpha, 255) << shift;
    return result;
}

/* Tiled multiplies the tint into a pixel as that looks on white. */
static uint32_t apply_paint(const fell_layer_paint *paint, uint32_t pixel)
{
    const uint32_t alpha = pixel >> 24;
    uint32_t result = scale_channel(alpha, paint->opacity) << 24;
    if (!paint->has_tint)
        return result | (pixel & 0xFFFFFF);
    for (int i = 0; i < 3; i++)
        result |=
            scale_channel(scale_channel(pixel >> 8 * i & 255, alpha) + 255 - alpha, paint->tint[i])
            << 8 * i;
    return result;
}

static void blend_by_mode(const fell_layer_paint *paint, const uint32_t *from, uint32_t *to,
                          int32_t count)
{
    uint32_t above[STRETCH];
    for (int32_t i = 0; i < count; i++) {
        above[i] = premultiply(apply_paint(paint, from[i]));
        to[i] = premultiply(to[i]);
    }
    pixman_image_t *source = pixman_image_create_bits(PIXMAN_a8r8g8b8, count, 1, above, count * 4);
    pixman_image_t *target = pixman_image_create_bits(PIXMAN_a8r8g8b8, count, 1, to, count * 4);
    if (source && target)
        pixman_image_composite32(paint->mode, source, NULL, target, 0, 0, 0, 0, 0, 0, count, 1);
    g_clear_pointer(&source, pixman_image_unref);
    g_clear_pointer(&target, pixman_image_unref);
    for (int32_t i = 0; i < count; i++)
        to[i] = unpremultiply(to[i]);
}

/* Lays only the opaque pixels, in a loop without branches. Returns whether any is half clear. */
static bool lay_opaque(const uint32_t *restrict from, uint32_t *restrict to, int32_t count)
{
    uint32_t half_clear = 0;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t alpha = from[i] >> 24;
        const uint32_t mask = alpha == 255 ? UINT32_MAX : 0;
        half_clear |= alpha & ~mask;
        to[i] = (from[i] & mask) | (to[i] & ~mask);
    }
    return half_clear != 0;
}

/* `count` is at most a stretch. */
static void lay_span(const fell_layer_paint *paint, const uint32_t *from, uint32_t *to,
                     int32_t count)
{
    if (paint->mode != PIXMAN_OP_OVER) {
        blend_by_mode(paint, from, to, count);
    } else if (fell_paint_is_plain(paint)) {
        if (lay_opaque(from, to, count))
            for (int32_t i = 0; i < count; i++)
                to[i] = fell_color_over(to[i], from[i]);
    } else {
        for (int32_t i = 0; i < count; i++)
            to[i] = from[i] >> 24 ? fell_color_over(to[i], apply_paint(paint, from[i])) : to[i];
    }
}

static uint32_t *target_at(const fell_sprite_target *target, int32_t x, int32_t y)
{
    return target->pixels + (size_t)(y - target->area.y) * target->stride + (x - target->area.x);
}

static int32_t floor_near(double value)
{
    return value > -FAR ? (int32_t)floor(MIN(value, FAR)) : -FAR;
}

/* An image that is only moved snaps to whole pixels. */
static void draw_moved(const fell_level_sprite *sprite, const fell_layer_paint *paint,
                       const fell_sprite_target *target)
{
    const fell_tile_pixels *image = &sprite->image;
    const fell_rect whole = {floor_near(sprite->matrix.x0 + 0.5),
                             floor_near(sprite->matrix.y0 + 0.5), image->width, image->height};
    const fell_rect part = fell_rect_intersection(whole, target->area);
    const bool replaces = sprite->is_opaque && fell_paint_is_plain(paint);
    for (int32_t y = part.y; part.width > 0 && y < part.y + part.height; y++) {
        const uint32_t *from =
            image->pixels + (size_t)(y - whole.y) * image->stride + (part.x - whole.x);
        uint32_t *to = target_at(target, part.x, y);
        if (replaces)
            memcpy(to, from, (size_t)part.width * sizeof *to);
        for (int32_t x = 0; !replaces && x < part.width; x += STRETCH)
            lay_span(paint, from + x, to + x, MIN(part.width - x, STRETCH));
    }
}

static uint32_t pixel_at(const fell_tile_pixels *image, int32_t x, int32_t y)
{
    return image->pixels[(size_t)CLAMP(y, 0, image->height - 1) * image->stride +
                         (size_t)CLAMP(x, 0, image->width - 1)];
}

/* Bilinear, on premultiplied colors. */
static uint32_t sample_smoothly(const fell_tile_pixels *image, double u, double v)
{
    const int32_t x = (int32_t)floor(u - 0.5);
    const int32_t y = (int32_t)floor(v - 0.5);
    const double right = u - 0.5 - x;
    const double down = v - 0.5 - y;
    double sums[4] = {0};
    for (int i = 0; i < 4; i++) {
        const uint32_t pixel = pixel_at(image, x + i % 2, y + i / 2);
        const double weight =
            (i % 2 ? right : 1 - right) * (i / 2 ? down : 1 - down) * (pixel >> 24);
        sums[3] += weight;
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += weight * (pixel >> 8 * channel & 255);
    }

    uint32_t result = (uint32_t)(sums[3] + 0.5) << 24;
    for (int channel = 0; result >> 24 && channel < 3; channel++)
        result |= (uint32_t)(sums[channel] / sums[3] + 0.5) << 8 * channel;
    return result;
}

static fell_rect reach_of(const fell_level_sprite *sprite)
{
    fell_rect reach = {0};
    for (int i = 0; i < 4; i++) {
        double x = i % 2 * sprite->image.width;
        double y = (i >= 2) * sprite->image.height;
        cairo_matrix_transform_point(&sprite->matrix, &x, &y);
        reach = fell_rect_union(reach, (fell_rect){floor_near(x), floor_near(y), 1, 1});
    }
    return reach;
}

/* A pixel shows the image if its center lies in that. */
static void draw_transformed(const fell_level_sprite *sprite, const fell_layer_paint *paint,
                             const fell_sprite_target *target)
{
    const fell_tile_pixels *image = &sprite->image;
    const fell_rect part = fell_rect_intersection(reach_of(sprite), target->area);
    cairo_matrix_t back = sprite->matrix;
    if (fell_rect_is_empty(part) || cairo_matrix_invert(&back) != CAIRO_STATUS_SUCCESS)
        return;

    uint32_t row[STRETCH];
    for (int32_t y = part.y; y < part.y + part.height; y++) {
        for (int32_t start = part.x; start < part.x + part.width; start += STRETCH) {
            const int32_t count = MIN(part.x + part.width - start, STRETCH);
            for (int32_t i = 0; i < count; i++) {
                const double x = start + i + 0.5 + 1e-7;
                const double u = back.xx * x + back.xy * (y + 0.5 + 1e-7) + back.x0;
                const double v = back.yx * x + back.yy * (y + 0.5 + 1e-7) + back.y0;
                if (!(u >= 0 && v >= 0 && u < image->width && v < image->height))
                    row[i] = 0;
                else
                    row[i] = sprite->is_smooth ? sample_smoothly(image, u, v)
                                               : pixel_at(image, (int32_t)u, (int32_t)v);
            }
            lay_span(paint, row, target_at(target, start, y), count);
        }
    }
}

/* Whether each pixel of the image lands on one of the picture, as with Tiled's flip flags. */
static bool is_only_flipped(const fell_level_sprite *sprite)
{
    const cairo_matrix_t *m = &sprite->matrix;
    return !sprite->is_smooth && m->x0 == floor(m->x0) && m->y0 == floor(m->y0) &&
           fabs(m->x0) < FAR && fabs(m->y0) < FAR &&
           ((fabs(m->xx) == 1 && fabs(m->yy) == 1 && m->xy == 0 && m->yx == 0) ||
            (fabs(m->xy) == 1 && fabs(m->yx) == 1 && m->xx == 0 && m->yy == 0));
}

static void draw_flipped(const fell_level_sprite *sprite, const fell_layer_paint *paint,
                         const fell_sprite_target *target)
{
    const fell_tile_pixels *image = &sprite->image;
    const cairo_matrix_t *m = &sprite->matrix;
    fell_rect whole = reach_of(sprite);
    whole.width--;
    whole.height--;
    const fell_rect part = fell_rect_intersection(whole, target->area);

    /* The inverse of such a matrix is its transpose. */
    const ptrdiff_t stride = (ptrdiff_t)image->stride;
    const ptrdiff_t step = (ptrdiff_t)m->xx + (ptrdiff_t)m->xy * stride;
    uint32_t row[STRETCH];
    for (int32_t y = part.y; y < part.y + part.height; y++) {
        for (int32_t start = part.x; start < part.x + part.width; start += STRETCH) {
            const int32_t count = MIN(part.x + part.width - start, STRETCH);
            const double dx = start + 0.5 - m->x0;
            const double dy = y + 0.5 - m->y0;
            const uint32_t *from = image->pixels + (ptrdiff_t)(m->xy * dx + m->yy * dy) * stride +
                                   (ptrdiff_t)(m->xx * dx + m->yx * dy);
            for (int32_t i = 0; i < count; i++)
                row[i] = from[i * step];
            lay_span(paint, row, target_at(target, start, y), count);
        }
    }
}

void fell_sprite_draw(const fell_level_sprite *sprite, const fell_layer_paint *paint,
                      const fell_sprite_target *target)
{
    const cairo_matrix_t *m = &sprite->matrix;
    if (!sprite->image.pixels)
        return;
    if (m->xx == 1 && m->yy == 1 && m->xy == 0 && m->yx == 0)
        draw_moved(sprite, paint, target);
    else if (is_only_flipped(sprite))
        draw_flipped(sprite, paint, target);
    else
        draw_transformed(sprite, paint, target);
}
