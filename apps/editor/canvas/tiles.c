#include "canvas/tiles.h"

#include "base/widgets.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>
#include <fellmap/tiler.h>

#include <math.h>

enum {
    SIDE = 256,
    KEPT_AROUND = 2, /* Tiles beyond each edge of the window. */
    LABEL_CELLS = 4, /* How far a location's name can reach from its cell. */
    FRAME_MS = 24,
};

typedef struct canvas_tile {
    fell_point place; /* In tiles. It is also the key. */
    GdkTexture *texture;
    bool is_fresh;
} canvas_tile;

struct tiles {
    cell_layout layout;
    GHashTable *all;
    fell_renderer *renderer; /* For `region`. */
    fell_rect region;
    size_t palette_size;
};

static void free_tile(void *data)
{
    g_clear_object(&((canvas_tile *)data)->texture);
    g_free(data);
}

static guint hash_place(const void *key)
{
    const fell_point *place = key;
    return (guint)place->x * 65599U + (guint)place->y;
}

static gboolean is_same_place(const void *a, const void *b)
{
    return same_point(*(const fell_point *)a, *(const fell_point *)b);
}

tiles *tiles_create(const cell_layout *l)
{
    tiles t = {*l, .all = g_hash_table_new_full(hash_place, is_same_place, NULL, free_tile)};
    t.layout.reduction = 0;
    return g_memdup2(&t, sizeof t);
}

void tiles_destroy(tiles *t)
{
    if (!t)
        return;
    fell_renderer_destroy(t->renderer);
    g_hash_table_unref(t->all);
    g_free(t);
}

const cell_layout *tiles_layout(const tiles *t)
{
    return &t->layout;
}

static fell_rect picture_of(const tiles *t)
{
    const vec2 size = layout_size(&t->layout);
    return (fell_rect){0, 0, (int32_t)size.x, (int32_t)size.y};
}

static fell_rect pixels_of(const tiles *t, fell_point place)
{
    return fell_rect_intersection(picture_of(t),
                                  (fell_rect){place.x * SIDE, place.y * SIDE, SIDE, SIDE});
}

static fell_rect places_between(const tiles *t, vec2 from, vec2 to)
{
    const fell_rect box = {(int32_t)floor(from.x), (int32_t)floor(from.y),
                           (int32_t)ceil(to.x - floor(from.x)),
                           (int32_t)ceil(to.y - floor(from.y))};
    const fell_rect seen = fell_rect_intersection(picture_of(t), box);
    return fell_rect_is_empty(seen) ? (fell_rect){0} : fell_rect_shrunk(seen, SIDE);
}

void tiles_forget_view(tiles *t)
{
    g_clear_pointer(&t->renderer, fell_renderer_destroy);
}

/* With NULL, all of them. */
static void mark_stale(const tiles *t, const fell_rect *places)
{
    GHashTableIter all;
    g_hash_table_iter_init(&all, t->all);
    for (canvas_tile *one; g_hash_table_iter_next(&all, NULL, (void **)&one);)
        one->is_fresh &= places && !fell_rect_has_point(*places, one->place);
}

void tiles_invalidate(tiles *t, const fell_rect *cells)
{
    fell_rect places = {0};
    if (cells) {
        /* A cell's picture depends on its neighbors. */
        const fell_rect wider = fell_rect_padded(*cells, FELL_TILING_REACH * t->layout.shrink);
        places = places_between(
            t, layout_corner(&t->layout, (fell_point){wider.x, wider.y}),
            layout_corner(&t->layout, (fell_point){wider.x + wider.width, wider.y + wider.height}));
    } else {
        tiles_forget_view(t);
    }

    mark_stale(t, cells ? &places : NULL);
}

void tiles_set_level(tiles *t, const fell_level *level, fell_rect changed)
{
    t->layout.level = level;
    if (fell_rect_is_empty(changed))
        return;
    const double scale = layout_pitch(&t->layout).x;
    const fell_rect places = places_between(
        t, (vec2){changed.x * scale - 1, changed.y * scale - 1},
        (vec2){(changed.x + changed.width) * scale + 1, (changed.y + changed.height) * scale + 1});
    mark_stale(t, &places);
}

/* A whole map's picture may be too large for a renderer, and labels cost by the region. */
static fell_status prepare(tiles *t, const fell_context *ctx, const fell_view *view,
                           const fell_render_options *render_options, fell_rect places,
                           fell_error *err)
{
    const cell_layout *l = &t->layout;
    const fell_rect all = {0, 0, l->columns, l->rows};
    const fell_rect seen = layout_cells_in(
        l, (vec2){places.x * SIDE, places.y * SIDE},
        (vec2){(places.x + places.width) * SIDE, (places.y + places.height) * SIDE});
    const fell_rect needed = fell_rect_intersection(all, fell_rect_padded(seen, LABEL_CELLS));
    if (t->renderer && fell_rect_contains(t->region, needed) &&
        t->palette_size == fell_view_palette_size(view))
        return FELL_OK;

    g_clear_pointer(&t->renderer, fell_renderer_destroy);
    t->region = fell_rect_intersection(all, fell_rect_padded(needed, MAX(seen.width, seen.height)));
    const int32_t grain = MAX(2, l->shrink);
    t->region = fell_rect_union(
        t->region, (fell_rect){t->region.x / grain * grain, t->region.y / grain * grain, 1, 1});
    t->palette_size = fell_view_palette_size(view);

    fell_render_options options = *render_options;
    options.cell = l->cell;
    options.shrink = l->shrink;
    options.region = t->region;
    return fell_renderer_create(ctx, view, &options, &t->renderer, err);
}

typedef struct draw_job {
    const tiles *tiles;
    GPtrArray *wanted;
    uint32_t **pixels; /* For each of them, if there was time. */
    gint64 deadline;
} draw_job;

static fell_status draw_one(void *user, uint64_t item, int worker_index G_GNUC_UNUSED,
                            fell_error *err)
{
    const draw_job *d = user;
    if (item > 0 && g_get_monotonic_time() > d->deadline)
        return FELL_OK;
    const tiles *t = d->tiles;
    const canvas_tile *one = d->wanted->pdata[item];
    const vec2 pitch = layout_pitch(&t->layout);
    const fell_rect box =
        fell_rect_moved(pixels_of(t, one->place), -(int32_t)(t->region.x * pitch.x),
                        -(int32_t)(t->region.y * pitch.y));
    d->pixels[item] = g_new0(uint32_t, (size_t)box.width * (size_t)box.height);
    if (t->layout.level) {
        fell_level_draw(t->layout.level, pitch.x, box, d->pixels[item], (size_t)box.width);
        return FELL_OK;
    }
    return fell_renderer_draw(t->renderer, box, d->pixels[item], (size_t)box.width, err);
}

static gboolean is_outside(void *place, void *one G_GNUC_UNUSED, void *places)
{
    return !fell_rect_has_point(*(fell_rect *)places, *(fell_point *)place);
}

static GPtrArray *list_wanted(tiles *t, fell_rect places)
{
    GPtrArray *wanted = g_ptr_array_new();
    for (int32_t y = places.y; y < places.y + places.height; y++) {
        for (int32_t x = places.x; x < places.x + places.width; x++) {
            canvas_tile *one = g_hash_table_lookup(t->all, &(fell_point){x, y});
            if (!one) {
                one = g_memdup2(&(canvas_tile){.place = {x, y}}, sizeof *one);
                g_hash_table_insert(t->all, &one->place, one);
            }
            if (!one->is_fresh)
                g_ptr_array_add(wanted, one);
        }
    }
    return wanted;
}

bool tiles_draw(tiles *t, const fell_context *ctx, const fell_view *view,
                const fell_render_options *render_options, vec2 from, vec2 to, fell_error *err)
{
    const fell_rect places = places_between(t, from, to);
    fell_rect kept = fell_rect_padded(places, KEPT_AROUND);
    g_hash_table_foreach_remove(t->all, is_outside, &kept);

    g_autoptr(GPtrArray) wanted = list_wanted(t, places);
    if (wanted->len == 0)
        return true;

    g_autofree uint32_t **pixels = g_new0(uint32_t *, wanted->len);
    fell_status status =
        t->layout.level ? FELL_OK : prepare(t, ctx, view, render_options, places, err);
    draw_job d = {t, wanted, pixels, g_get_monotonic_time() + FRAME_MS * G_TIME_SPAN_MILLISECOND};
    if (status == FELL_OK)
        status = fell_work_run(ctx, &(fell_work){draw_one, &d, .items = wanted->len}, err);

    bool is_complete = true;
    for (guint i = 0; i < wanted->len; i++) {
        canvas_tile *one = wanted->pdata[i];
        one->is_fresh = pixels[i] || status != FELL_OK;
        is_complete &= one->is_fresh;
        if (!pixels[i])
            continue;
        const fell_rect box = pixels_of(t, one->place);
        g_clear_object(&one->texture);
        one->texture = texture_take(pixels[i], box.width, box.height);
    }
    return is_complete;
}

void tiles_snapshot(const tiles *t, GtkSnapshot *snapshot, vec2 from, vec2 to, vec2 scale)
{
    const fell_rect places = places_between(t, from, to);
    GHashTableIter all;
    g_hash_table_iter_init(&all, t->all);
    for (const canvas_tile *one; g_hash_table_iter_next(&all, NULL, (void **)&one);) {
        if (!one->texture || !fell_rect_has_point(places, one->place))
            continue;
        const fell_rect box = pixels_of(t, one->place);
        /* On whole pixels, or seams would show. */
        const vec2 first = {round((box.x - from.x) * scale.x), round((box.y - from.y) * scale.y)};
        const vec2 end = {round((box.x + box.width - from.x) * scale.x),
                          round((box.y + box.height - from.y) * scale.y)};
        const graphene_rect_t place = {{(float)first.x, (float)first.y},
                                       {(float)(end.x - first.x), (float)(end.y - first.y)}};
        gtk_snapshot_append_texture(snapshot, one->texture, &place);
    }
}
