#include "assets/wesnoth/graphics/stage.h"

#include "assets/wesnoth/graphics/names.h"
#include "assets/wesnoth/graphics/parsed_rule.h"
#include "assets/wesnoth/scenario/opening.h"
#include "assets/wesnoth/scenario/sides.h"
#include "base/deferred_pango.h"

#include <fellmap/internal/image.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <string.h>

enum {
    SIDE = FELL_HEX_SIDE,
    MAX_STAMP_SIDE = 16 * SIDE,
    LABEL_WIDTH = 4 * SIDE,
    LABEL_HEIGHT = 20,
    LABEL_COLOR = 0xDDDDDD,
};

/* A premultiplied image at a place, in pixels from the corner of the hex 0,0. */
typedef struct stamp {
    pixman_image_t *image;
    fell_point corner;
    bool is_label;
} stamp;

typedef struct tint {
    int16_t channels[3]; /* What is added to blue, green and red. */
} tint;

struct fell_stage {
    fell_rect bounds;
    GHashTable *images; /* From a path, or a label's color and text, to its pixman image or NULL. */
    GArray **stamps;    /* For each hex, those that reach into its square, or NULL. */
    tint *tints;        /* For each hex. */
};

typedef struct builder {
    const fell_context *ctx;
    const fell_art *art;
    fell_stage *stage;
    GPtrArray *sides;
} builder;

static size_t index_of(const fell_stage *stage, fell_point cell)
{
    return (size_t)cell.y * (size_t)stage->bounds.width + (size_t)cell.x;
}

static fell_point corner_of(fell_point cell)
{
    return (fell_point){cell.x * SIDE * 3 / 4, cell.y * SIDE + (cell.x % 2 ? 0 : SIDE / 2)};
}

static void free_image(void *image)
{
    if (image)
        pixman_image_unref(image);
}

/* An image's first use writes to it, so that must come before threads share it. */
static pixman_image_t *settled(pixman_image_t *image)
{
    if (image)
        pixman_image_composite32(PIXMAN_OP_DST, image, NULL, image, 0, 0, 0, 0, 0, 0, 1, 1);
    return image;
}

static uint32_t premultiply(uint32_t color, uint32_t alpha)
{
    uint32_t result = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8)
        result |= ((color >> shift & 255) * alpha + 127) / 255 << shift;
    return result;
}

/* Centers it on the hex, and then moves it down. */
static void add_stamp(const builder *b, pixman_image_t *image, fell_point cell, int32_t drop,
                      bool is_label)
{
    if (!image)
        return;
    fell_stage *stage = b->stage;
    fell_rect box = {corner_of(cell).x, corner_of(cell).y + drop, pixman_image_get_width(image),
                     pixman_image_get_height(image)};
    box = fell_rect_moved(box, (SIDE - box.width) / 2, (SIDE - box.height) / 2);

    const fell_point reach = {box.width / SIDE + 2, box.height / SIDE + 2};
    const fell_rect near =
        fell_rect_intersection(stage->bounds, (fell_rect){cell.x - reach.x, cell.y - reach.y,
                                                          2 * reach.x + 1, 2 * reach.y + 1});
    for (fell_point at = {0, near.y}; at.y < near.y + near.height; at.y++) {
        for (at.x = near.x; at.x < near.x + near.width; at.x++) {
            if (fell_rect_is_empty(fell_rect_intersection(
                    box, (fell_rect){corner_of(at).x, corner_of(at).y, SIDE, SIDE})))
                continue;
            GArray **list = &stage->stamps[index_of(stage, at)];
            *list = *list ? *list : g_array_new(FALSE, FALSE, sizeof(stamp));
            g_array_append_val(*list, ((stamp){image, {box.x, box.y}, is_label}));
        }
    }
}

static void warn(const builder *b, const fell_tag *tag, fell_error *warning)
{
    const fell_wml_scenario *scenario = &b->art->play.opened.scenario;
    fell_slice_locate(fell_wml_scenario_place(scenario, (tag ? tag : scenario->tag)->offset),
                      warning);
    fell_context_warn(b->ctx, warning);
}

static pixman_image_t *load_image(const builder *b, const fell_tag *tag, const char *path)
{
    g_autoptr(fell_image) read = NULL;
    fell_error fault;
    if (fell_image_cache_image(b->art->image_cache, path, &read, &fault) != FELL_OK || !read ||
        MAX(read->width, read->height) > MAX_STAMP_SIDE) {
        fell_error_set(&fault, FELL_OK, "the image '%.*s' is missing or cannot be drawn",
                       (int)strcspn(path, "~"), path);
        warn(b, tag, &fault);
        return NULL;
    }

    pixman_image_t *image =
        pixman_image_create_bits(PIXMAN_a8r8g8b8, read->width, read->height, NULL, 0);
    for (size_t i = 0; image && i < (size_t)read->width * (size_t)read->height; i++)
        pixman_image_get_data(image)[i] = premultiply(read->pixels[i], read->pixels[i] >> 24);
    return settled(image);
}

static bool take_first(void *user, const char *name)
{
    *(char **)user = g_strndup(name, (size_t)(fell_find_outside_brackets(name, ':') - name));
    return false;
}

/* `frames` is an image or an animation, of which the first frame is drawn with more `functions`. */
static void add_image(const builder *b, const fell_prop *prop, const char *frames,
                      const char *functions)
{
    g_autofree char *first = NULL;
    if (*frames && !strchr(frames, '$'))
        fell_names_each(frames, take_first, &first);
    if (!first || !*first)
        return;

    g_autofree char *path = g_strconcat(first, functions, NULL);
    if (!g_hash_table_contains(b->stage->images, path))
        g_hash_table_insert(b->stage->images, g_strdup(path), load_image(b, prop->tag, path));
    add_stamp(b, g_hash_table_lookup(b->stage->images, path), prop->cell, 0, false);
}

static const fell_tag *side_tag(const builder *b, int32_t side)
{
    return (guint)side <= b->sides->len ? b->sides->pdata[side - 1] : NULL;
}

/* Free it with g_free. */
static char *recoloring(const builder *b, const char *palette, int32_t side)
{
    g_autofree char *range = fell_side_range(side_tag(b, side), side);
    return g_strdup_printf("~RC(%s>%s)", palette, range);
}

static void add_flag(const builder *b, const fell_prop *prop)
{
    const fell_tag *side = side_tag(b, prop->side);
    const char *own = side ? fell_tag_text(side, "flag") : "";
    g_autofree char *functions = recoloring(b, "flag_green", prop->side);
    add_image(b, prop, *own ? own : "flags/flag-1.png", functions);
}

static void add_ellipse(const builder *b, const fell_prop *prop, const char *half)
{
    const char *own = fell_tag_text(prop->tag, "ellipse");
    const char *stem = *own ? own : fell_unit_text(b->art->play.units, prop->tag, "ellipse");
    g_autofree char *path =
        g_strdup_printf("misc/ellipse%s%s-%s.png", strstr(stem, "hero") ? "-hero" : "",
                        prop->is_leader ? "-leader" : "", half);
    g_autofree char *functions = recoloring(b, "ellipse_red", prop->side);
    if (strcmp(stem, "none") != 0)
        add_image(b, prop, path, functions);
}

static void add_unit(const builder *b, const fell_prop *prop)
{
    const fell_unit_types *types = b->art->play.units;
    const char *type = fell_tag_text(prop->tag, "type");
    const char *image = fell_unit_text(types, prop->tag, "image");
    /* A type without an image is meant to go unseen. */
    if (!*image && *fell_unit_text(types, prop->tag, "id"))
        return;
    if (!*image && !strchr(type, '$') && strcmp(type, "random") != 0) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "there is no unit type '%s'", type);
        warn(b, prop->tag, &warning);
    }

    const char *palette = fell_unit_text(types, prop->tag, "flag_rgb");
    g_autofree char *colors = recoloring(b, *palette ? palette : "magenta", prop->side);
    g_autofree char *functions =
        g_strconcat(colors, strchr(fell_tag_text(prop->tag, "facing"), 'w') ? "~FL()" : "",
                    prop->is_petrified ? "~GS()" : "", NULL);
    add_ellipse(b, prop, "top");
    add_image(b, prop, *image ? image : "units/unknown-unit.png", functions);
    add_ellipse(b, prop, "bottom");
    if (prop->is_leader)
        add_image(b, prop, "misc/leader-crown.png", "");
}

/* Letters of one color in a black outline. */
static pixman_image_t *draw_label(const char *text, uint32_t color)
{
    uint8_t coverage[LABEL_HEIGHT + 2][LABEL_WIDTH] = {0};
    fell_label_draw(NULL, text, coverage[1], LABEL_WIDTH, LABEL_HEIGHT);
    pixman_image_t *image =
        pixman_image_create_bits(PIXMAN_a8r8g8b8, LABEL_WIDTH, LABEL_HEIGHT, NULL, 0);
    for (int y = 0; image && y < LABEL_HEIGHT; y++) {
        for (int x = 1; x < LABEL_WIDTH - 1; x++) {
            uint32_t around = 0;
            for (int i = 0; i < 9; i++)
                around = MAX(around, coverage[y + i / 3][x - 1 + i % 3]);
            pixman_image_get_data(image)[y * LABEL_WIDTH + x] =
                around << 24 | (premultiply(color, coverage[y + 1][x]) & 0xFFFFFF);
        }
    }
    return settled(image);
}

static void add_label(const builder *b, const fell_prop *prop)
{
    /* A translatable text may start with a note to the translator, which ends at a '^'. */
    const char *written = fell_tag_text(prop->tag, "text");
    written = strchr(written, '^') ? strchr(written, '^') + 1 : written;
    g_autofree char *valid = g_utf8_make_valid(written, -1);
    g_autofree char *plain = NULL;
    pango_parse_markup(valid, -1, 0, NULL, &plain, NULL, NULL);
    const char *text = g_strdelimit(plain ? plain : valid, "\r\n", ' ');
    if (!*text)
        return;

    const uint32_t color = fell_wml_color(fell_tag_text(prop->tag, "color"));
    g_autofree char *key = g_strdup_printf("\n%x %s", color, text);
    if (!g_hash_table_contains(b->stage->images, key))
        g_hash_table_insert(b->stage->images, g_strdup(key),
                            draw_label(text, color ? color : LABEL_COLOR));
    add_stamp(b, g_hash_table_lookup(b->stage->images, key), prop->cell, (SIDE - LABEL_HEIGHT) / 2,
              true);
}

static tint tint_of(const fell_tag *time)
{
    static const char *const keys[] = {"blue", "green", "red"};
    tint found = {0};
    for (size_t i = 0; time && i < G_N_ELEMENTS(keys); i++) {
        const int64_t shift = g_ascii_strtoll(fell_tag_text(time, keys[i]), NULL, 10);
        found.channels[i] = (int16_t)CLAMP(shift, -255, 255);
    }
    return found;
}

static void add_prop(const builder *b, const fell_prop *prop)
{
    switch (prop->kind) {
    case FELL_PROP_ITEM:
        add_image(b, prop, fell_tag_text(prop->tag, "image"), "");
        add_image(b, prop, fell_tag_text(prop->tag, "halo"), "");
        break;
    case FELL_PROP_FLAG:
        add_flag(b, prop);
        break;
    case FELL_PROP_UNIT:
        add_unit(b, prop);
        break;
    case FELL_PROP_LABEL:
        add_label(b, prop);
        break;
    case FELL_PROP_TIME:
        b->stage->tints[index_of(b->stage, prop->cell)] = tint_of(prop->tag);
        break;
    }
}

/* By kind, and then from the back of the picture to its front. */
static int in_drawing_order(const void *first, const void *second)
{
    const fell_prop *a = first;
    const fell_prop *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : corner_of(a->cell).y - corner_of(b->cell).y;
}

fell_status fell_stage_create(const fell_context *ctx, const fell_art *art, const fell_view *view,
                              fell_stage **stage, fell_error *err)
{
    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const size_t hexes = (size_t)bounds.width * (size_t)bounds.height;
    const fell_wml_scenario *scenario = &art->play.opened.scenario;
    g_autoptr(GArray) props = NULL;
    *stage = NULL;
    if (scenario->tag)
        FELL_TRY(fell_wml_scenario_list_props(scenario, view, art->play.terrain, &props, err));

    *stage = g_new(fell_stage, 1);
    **stage =
        (fell_stage){bounds, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_image),
                     g_new0(GArray *, hexes), g_new(tint, hexes)};
    const tint light = tint_of(art->play.time);
    for (size_t i = 0; i < hexes; i++)
        (*stage)->tints[i] = light;
    if (!props)
        return FELL_OK;

    g_autoptr(GPtrArray) sides = fell_wml_scenario_sides(scenario);
    g_array_sort(props, in_drawing_order);
    for (guint i = 0; i < props->len && !fell_context_canceled(ctx); i++)
        add_prop(&(builder){ctx, art, *stage, sides}, &g_array_index(props, fell_prop, i));
    return FELL_OK;
}

void fell_stage_destroy(fell_stage *stage)
{
    if (!stage)
        return;
    for (size_t i = 0; i < (size_t)stage->bounds.width * (size_t)stage->bounds.height; i++)
        g_clear_pointer(&stage->stamps[i], g_array_unref);
    g_hash_table_unref(stage->images);
    g_free(stage->stamps);
    g_free(stage->tints);
    g_free(stage);
}

static void draw_stamps(const fell_stage *stage, fell_point cell, bool labels,
                        pixman_image_t *square)
{
    const GArray *stamps = stage->stamps[index_of(stage, cell)];
    for (guint i = 0; stamps && i < stamps->len; i++) {
        const stamp *s = &g_array_index(stamps, stamp, i);
        if (s->is_label == labels)
            pixman_image_composite32(PIXMAN_OP_OVER, s->image, NULL, square,
                                     corner_of(cell).x - s->corner.x,
                                     corner_of(cell).y - s->corner.y, 0, 0, 0, 0, SIDE, SIDE);
    }
}

void fell_stage_draw_props(const fell_stage *stage, fell_point cell, pixman_image_t *square)
{
    if (fell_rect_has_point(stage->bounds, cell))
        draw_stamps(stage, cell, false, square);
}

void fell_stage_finish(const fell_stage *stage, fell_point cell, pixman_image_t *square)
{
    if (!fell_rect_has_point(stage->bounds, cell))
        return;
    const tint light = stage->tints[index_of(stage, cell)];
    uint32_t *pixels = pixman_image_get_data(square);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        uint32_t lit = pixels[i] & 0xFF000000;
        for (int c = 0; c < 3; c++)
            lit |= (uint32_t)CLAMP((int)(pixels[i] >> 8 * c & 255) + light.channels[c], 0, 255)
                   << 8 * c;
        pixels[i] = lit;
    }
    draw_stamps(stage, cell, true, square);
}
