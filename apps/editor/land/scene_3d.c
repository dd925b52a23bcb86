/*
 * The projection is parallel, so each column of pixels is one line across the land. Walking it from
 * front to back, only what rises above all before it is seen. Bridges are drawn afterward, where
 * they are nearer.
 */
#include "land/scene_3d.h"

#include "base/widgets.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/landscaping.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <math.h>

enum {
    SKIN_SIDE = 1200,
    LARGEST_CELL = 96,
    BAND_ROWS = 64,
    STRIP_COLUMNS = 16,

    MAX_EXAGGERATION = 50,
};

#define RELIEF_SHARE 0.1 /* Of the longer side, up to which heights are stretched. */
#define BASE_SHARE 0.02
#define FILLED_SHARE 0.96 /* Of the picture. */
#define STRIDE_PIXELS 0.7
#define EARTH_COLOR 0xFF9A7F5FU
#define WATER_COLOR 0xFF5B9BD0U

/* Lengths count samples, which are `step` tiles apart. */
struct scene_3d {
    fell_rect samples;
    int32_t step;
    uint16_t *heights, *waters;
    uint16_t lowest, highest;
    GArray *beams; /* Of fell_beam. */
    int exaggeration;
    uint32_t *skin; /* The relief from above. */
    fell_rect skin_box;
    int32_t cell; /* Its pixels from one sample to the next. */
};

static void clear(void *data)
{
    scene_3d *d = data;
    g_free(d->heights);
    g_free(d->waters);
    g_free(d->skin);
    g_array_unref(d->beams);
}

scene_3d *scene_3d_ref(scene_3d *d)
{
    return g_rc_box_acquire(d);
}

void scene_3d_unref(scene_3d *d)
{
    g_rc_box_release_full(d, clear);
}

int scene_3d_exaggeration(const scene_3d *d)
{
    return d->exaggeration;
}

static fell_status take_heights(const fell_view *view, scene_3d *d, fell_error *err)
{
    const size_t width = (size_t)d->samples.width;
    const size_t count = width * (size_t)d->samples.height;
    d->heights = g_new(uint16_t, count);
    d->waters = g_new(uint16_t, count);
    FELL_TRY(
        fell_view_sample(view, FELL_PLANE_HEIGHT, d->step, d->samples, d->heights, width, err));
    FELL_TRY(fell_view_sample(view, FELL_PLANE_WATER, d->step, d->samples, d->waters, width, err));
    d->lowest = UINT16_MAX;
    for (size_t i = 0; i < count; i++) {
        d->waters[i] = MAX(d->waters[i], d->heights[i]);
        d->lowest = MIN(d->lowest, d->heights[i]);
        d->highest = MAX(d->highest, d->waters[i]);
    }

    const double side = MAX(d->samples.width, d->samples.height) * d->step * FELL_TILE_METERS;
    const double meters = fmax(d->highest - d->lowest, FELL_MAX_STEP) / 10;
    const double fitting = RELIEF_SHARE * side / meters;
    /* The root keeps plains flatter than mountains. */
    d->exaggeration = (int)fmin(fmax(round(2 * sqrt(fitting) - 1), 1), MAX_EXAGGERATION);
    return FELL_OK;
}

static void note_beam(void *scene, const fell_beam *beam)
{
    scene_3d *d = scene;
    g_array_append_vals(d->beams, beam, 1);
    d->highest = (uint16_t)CLAMP(beam->ends->height, d->highest, UINT16_MAX);
}

typedef struct texture_job {
    scene_3d *scene;
    fell_renderer *renderer;
} texture_job;

static fell_status draw_band(void *user, uint64_t band, int worker_index G_GNUC_UNUSED,
                             fell_error *err)
{
    const texture_job *s = user;
    const fell_rect all = s->scene->skin_box;
    const fell_rect part = fell_rect_intersection(
        all, (fell_rect){0, (int32_t)band * BAND_ROWS, all.width, BAND_ROWS});
    return fell_renderer_draw(s->renderer, part,
                              s->scene->skin + (size_t)part.y * (size_t)all.width,
                              (size_t)all.width, err);
}

static fell_status take_skin(const fell_context *ctx, const fell_view *view,
                             const fell_render_options *render_options, scene_3d *d,
                             fell_error *err)
{
    g_autoptr(fell_renderer) renderer = NULL;
    FELL_TRY(fell_renderer_create(ctx, view, render_options, &renderer, err));
    d->skin_box = fell_renderer_bounds(renderer);
    d->skin = g_new(uint32_t, (size_t)d->skin_box.width * (size_t)d->skin_box.height);
    const fell_work work = {draw_band, &(texture_job){d, renderer},
                            .items = (uint64_t)(d->skin_box.height + BAND_ROWS - 1) / BAND_ROWS};
    return fell_work_run(ctx, &work, err);
}

fell_status scene_3d_create(const fell_context *ctx, const fell_view *view,
                            fell_render_options render_options, fell_rect tiles, scene_3d **made,
                            fell_error *err)
{
    tiles = fell_rect_intersection(tiles, fell_view_bounds(view, FELL_PLANE_TERRAIN));
    if (fell_rect_is_empty(tiles))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "no land is in sight");

    scene_3d *d = g_rc_box_new0(scene_3d);
    d->beams = g_array_new(FALSE, FALSE, sizeof(fell_beam));
    const int32_t longest = MAX(tiles.width, tiles.height);
    for (d->step = 1; longest / d->step > SKIN_SIDE;)
        d->step *= 2;
    d->cell = d->step > 1 ? 1 : CLAMP(SKIN_SIDE / longest, 1, LARGEST_CELL);
    d->samples = fell_rect_shrunk(tiles, d->step);
    d->samples.width++;
    d->samples.height++;
    render_options.relief.no_bridges = true;
    render_options.relief.mesh &= d->cell >= FELL_MIN_MESH_CELL;

    const fell_render_options relief = {
        FELL_STYLE_RELIEF,      d->cell,           tiles,
        render_options.terrain, .shrink = d->step, .relief = render_options.relief};
    fell_status status = take_heights(view, d, err);
    if (status == FELL_OK)
        status = fell_view_beams(ctx, view, tiles, note_beam, d, err);
    if (status == FELL_OK)
        status = take_skin(ctx, view, &relief, d, err);
    if (status == FELL_OK)
        *made = d;
    else
        scene_3d_unref(d);
    return status;
}

/* The surface is that of a tile's four triangles. */
static double surface_at(const scene_3d *d, const uint16_t *plane, double x, double y)
{
    const int32_t column = MIN((int32_t)x, d->samples.width - 2);
    const int32_t row = MIN((int32_t)y, d->samples.height - 2);
    const uint16_t *north = plane + (size_t)row * (size_t)d->samples.width + column;
    const uint16_t *south = north + d->samples.width;
    const double east = x - column - 0.5;
    const double down = y - row - 0.5;
    const double center = (north[0] + north[1] + south[0] + south[1]) / 4.0;
    if (fabs(east) > fabs(down)) {
        const int side = east > 0;
        return center + fabs(east) * (north[side] + south[side] - 2 * center) +
               down * (south[side] - north[side]);
    }
    const uint16_t *edge = down > 0 ? south : north;
    return center + fabs(down) * (edge[0] + edge[1] - 2 * center) + east * (edge[1] - edge[0]);
}

static uint32_t mix(uint32_t a, uint32_t b, uint32_t share)
{
    const uint32_t ends = ((a & 0xFF00FF) * (256 - share) + (b & 0xFF00FF) * share) >> 8;
    const uint32_t green = ((a & 0xFF00) * (256 - share) + (b & 0xFF00) * share) >> 8;
    return 0xFF000000 | (ends & 0xFF00FF) | (green & 0xFF00);
}

static uint32_t color_at(const scene_3d *d, double x, double y)
{
    const fell_rect box = d->skin_box;
    const int32_t across = CLAMP((int32_t)(x * d->cell * 256) - 128, 0, (box.width - 1) * 256);
    const int32_t down = CLAMP((int32_t)(y * d->cell * 256) - 128, 0, (box.height - 1) * 256);
    const uint32_t *north = d->skin + (size_t)(down >> 8) * (size_t)box.width + (across >> 8);
    const uint32_t *south = down & 255 ? north + box.width : north;
    const uint32_t share = across & 255;
    return mix(mix(north[0], north[share > 0], share), mix(south[0], south[share > 0], share),
               down & 255);
}

typedef struct camera {
    const scene_3d *scene;
    viewpoint from;
    double half[2];    /* Of the land, east and south. */
    double right[2];   /* On the land, what is one sample to the right, */
    double forward[2]; /* and one farther away. */
    double scale;      /* Pixels a sample. */
    double climb;      /* Pixels up for one sample farther, */
    double lift;       /* and for one step of height. */
    double base;       /* Pixels of earth under the lowest land. */
    double horizon;    /* The row of the land's middle, at its lowest height. */
    uint32_t *pixels;
    float *depths; /* Of the land at each pixel that shows some. */
} camera;

static camera camera_of(const scene_3d *d, viewpoint from)
{
    camera c = {d,
                from,
                {(d->samples.width - 1) / 2.0, (d->samples.height - 1) / 2.0},
                {cos(from.turn), sin(from.turn)},
                .forward = {sin(from.turn), -cos(from.turn)}};
    const double wide = 2 * (fabs(c.right[0]) * c.half[0] + fabs(c.right[1]) * c.half[1]);
    const double deep =
        2 * (fabs(c.forward[0]) * c.half[0] + fabs(c.forward[1]) * c.half[1]) * sin(from.tilt);
    const double lift = d->exaggeration * cos(from.tilt) / (10.0 * FELL_TILE_METERS * d->step);
    const double tall = (d->highest - d->lowest) * lift;
    const double base = BASE_SHARE * 2 * fmax(c.half[0], c.half[1]) * cos(from.tilt);
    c.scale = FILLED_SHARE * fmin(from.width / wide, from.height / (deep + tall + base));
    c.climb = c.scale * sin(from.tilt);
    c.lift = c.scale * lift;
    c.base = c.scale * base;
    c.horizon = (from.height + c.scale * (tall - base)) / 2;
    return c;
}

/* Paints a column from above its `top` row up to `row`, and returns the new top. */
static int paint(const camera *c, int column, int top, double row, double depth, uint32_t color)
{
    for (const int end = (int)fmax(row + 0.5, 0); top > end;) {
        const size_t at = (size_t)--top * (size_t)c->from.width + (size_t)column;
        c->pixels[at] = color;
        c->depths[at] = (float)depth;
    }
    return top;
}

static double row_of(const camera *c, const uint16_t *plane, const double place[2], double depth)
{
    return c->horizon - depth * c->climb -
           (surface_at(c->scene, plane, place[0], place[1]) - c->scene->lowest) * c->lift;
}

static void draw_column(const camera *c, int column)
{
    const scene_3d *d = c->scene;
    const double aside = (column + 0.5 - c->from.width / 2.0) / c->scale;
    double near = -INFINITY;
    double far = INFINITY;
    uint32_t shadow = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double pace = copysign(fmax(fabs(c->forward[axis]), 1e-9), c->forward[axis]);
        const double middle = -aside * c->right[axis] / pace;
        const double reach = c->half[axis] / fabs(pace);
        shadow = middle - reach > near ? 20 + 50 * (axis == 0) : shadow;
        near = fmax(near, middle - reach);
        far = fmin(far, middle + reach);
    }
    if (near >= far)
        return;

    int top = (int)fmin(c->horizon - near * c->climb + c->base + 0.5, c->from.height);
    const int strides = 1 + (int)((far - near) * c->scale / STRIDE_PIXELS);
    for (int i = 0; i <= strides; i++) {
        const double depth = near + (far - near) * i / strides;
        double place[2];
        for (int axis = 0; axis < 2; axis++)
            place[axis] = c->half[axis] + aside * c->right[axis] + depth * c->forward[axis];
        const double row = row_of(c, d->waters, place, depth);
        if (i == 0) {
            top = paint(c, column, top, row_of(c, d->heights, place, depth), depth,
                        mix(EARTH_COLOR, 0, shadow));
            top = paint(c, column, top, row, depth, mix(WATER_COLOR, 0, shadow));
        } else if (row + 0.5 < top) {
            top = paint(c, column, top, row, depth, color_at(d, place[0], place[1]));
        }
    }
}

static fell_status draw_strip(void *user, uint64_t strip, int worker_index G_GNUC_UNUSED,
                              fell_error *err G_GNUC_UNUSED)
{
    const camera *c = user;
    const int first = (int)strip * STRIP_COLUMNS;
    for (int column = first; column < MIN(first + STRIP_COLUMNS, c->from.width); column++)
        draw_column(c, column);
    return FELL_OK;
}

/* An upright line of a beam, at a place among the tiles. Its top is lit. */
static void draw_post(const camera *c, const fell_beam *beam, double x, double y, double height)
{
    const scene_3d *d = c->scene;
    const double east = x / d->step - d->samples.x - c->half[0];
    const double south = y / d->step - d->samples.y - c->half[1];
    const double depth = east * c->forward[0] + south * c->forward[1];
    const int column =
        (int)floor((east * c->right[0] + south * c->right[1]) * c->scale + c->from.width / 2.0);
    const double top = c->horizon - depth * c->climb - (height - d->lowest) * c->lift;
    if (column < 0 || column >= c->from.width)
        return;

    for (int row = MAX((int)top, 0);
         row <= MIN((int)(top + beam->depth * c->lift), c->from.height - 1); row++) {
        const size_t at = (size_t)row * (size_t)c->from.width + (size_t)column;
        if (c->pixels[at] && c->depths[at] < depth)
            continue;
        c->pixels[at] = mix(beam->color, 0, row == (int)top ? 0 : 90);
        c->depths[at] = (float)depth;
    }
}

static void draw_beam(const camera *c, const fell_beam *beam)
{
    const double east = beam->ends[1].x - beam->ends[0].x;
    const double south = beam->ends[1].y - beam->ends[0].y;
    const double length = hypot(east, south);
    const double density = 2 * c->scale / c->scene->step; /* Posts a tile. */
    const int alongs = 1 + (int)(length * density);
    const int acrosses = 1 + (int)(beam->half_width * density);
    for (int along = 0; along <= alongs; along++) {
        for (int across = -acrosses; across <= acrosses; across++) {
            const double share = (double)along / alongs;
            const double right = beam->half_width * across / acrosses / length;
            draw_post(c, beam, beam->ends[0].x + east * share - south * right,
                      beam->ends[0].y + south * share + east * right,
                      beam->ends[0].height + (beam->ends[1].height - beam->ends[0].height) * share);
        }
    }
}

fell_status scene_3d_draw(const fell_context *ctx, const scene_3d *d, viewpoint from,
                          GdkTexture **picture, fell_error *err)
{
    g_autofree uint32_t *pixels = g_new0(uint32_t, (size_t)from.width * (size_t)from.height);
    camera c = camera_of(d, from);
    g_autofree float *depths = g_new(float, (size_t)from.width *(size_t)from.height);
    c.pixels = pixels;
    c.depths = depths;
    const fell_work work = {draw_strip, &c,
                            .items = (uint64_t)(from.width + STRIP_COLUMNS - 1) / STRIP_COLUMNS};
    FELL_TRY(fell_work_run(ctx, &work, err));
    for (guint i = 0; i < d->beams->len; i++)
        draw_beam(&c, &g_array_index(d->beams, fell_beam, i));
    *picture = texture_take(g_steal_pointer(&pixels), from.width, from.height);
    return FELL_OK;
}
