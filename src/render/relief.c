/* Fits a relief's tints, light and contours to the map and the scale. */
#include "render/relief.h"

#include "base/memory.h"
#include "land/inventory.h"
#include "map/model.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>

#include <stdlib.h>
#include <string.h>

enum {
    SURVEY_SIDE = 64,
    MIN_SPAN = 1000,
    ALPINE_SPAN = 16000, /* From here on, the summits are bare rock and snow. */
    MIN_CONTOURED_CELL = 4,
};

/* Land is less steep between points that are twice as far apart, by about this much. */
#define ROUGHNESS 1.2F

typedef struct stop {
    float place;
    uint32_t color;
} stop;

static const stop land_ramp[] = {
    {-0.125F, 0xFF88BE86}, {0, 0xFFA4D29A},     {0.12F, 0xFFC0E0A2}, {0.26F, 0xFFE2EEB2},
    {0.40F, 0xFFFCF2BC},   {0.54F, 0xFFF6DAA4}, {0.68F, 0xFFE4B88E}, {0.80F, 0xFFD2AE96},
    {0.90F, 0xFFE2D6CE},   {1, 0xFFFFFFFF},
};
/* Level ground is a little shaded, so that even a pale tint has room for light. */
static const stop light_ramp[] = {
    {-1, 0xD0141830}, {0, 0x2C202838}, {0.42F, 0x00202838}, {0.421F, 0x00FFFBE6}, {1, 0xC0FFFDF0}};
static const stop depth_ramp[] = {
    {0, 0xFFAAD8EE}, {0.3F, 0xFF8AC2E4}, {0.65F, 0xFF64A0D2}, {1, 0xFF3A6FAE}};

static uint32_t ramp_color(const stop *ramp, size_t count, float place)
{
    for (; count > 2 && place > ramp[1].place; count--)
        ramp++;
    const float share = fell_within((place - ramp->place) / (ramp[1].place - ramp->place), 0, 1);
    uint32_t color = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const float from = (float)(ramp[0].color >> shift & 255);
        const float to = (float)(ramp[1].color >> shift & 255);
        color |= (uint32_t)(from + (to - from) * share + 0.5F) << shift;
    }
    return color;
}

typedef struct survey {
    int32_t lowest, highest;
    int32_t step;
    float rise; /* The mean from one sample to the next, where the land is not level. */
} survey;

static fell_status take_survey(const fell_view *view, survey *found, fell_error *err)
{
    /* So a preview has the colors of its map, and can use a world file's overviews. */
    if (fell_view_has_plane(fell_map_view(view->map), FELL_PLANE_HEIGHT))
        view = fell_map_view(view->map);

    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_HEIGHT);
    *found = (survey){.lowest = UINT16_MAX, .step = 1};
    while (fell_max(bounds.width, bounds.height) > SURVEY_SIDE * found->step)
        found->step *= 2;

    const fell_rect area = fell_rect_shrunk(bounds, found->step);
    uint16_t heights[SURVEY_SIDE][SURVEY_SIDE];
    FELL_TRY(
        fell_view_sample(view, FELL_PLANE_HEIGHT, found->step, area, *heights, SURVEY_SIDE, err));

    int32_t rises = 0;
    int32_t slopes = 0;
    for (int32_t y = 0; y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++) {
            const int32_t height = heights[y][x];
            const int32_t rise = fell_max(abs(height - heights[y][fell_max(x - 1, 0)]),
                                          abs(height - heights[fell_max(y - 1, 0)][x]));
            found->lowest = fell_min(found->lowest, height);
            found->highest = fell_max(found->highest, height);
            rises += rise;
            slopes += rise > 0;
        }
    }
    found->rise = (float)rises / (float)fell_max(slopes, 1);
    return FELL_OK;
}

/* The first of 1, 2, 5, 10, 20... that is not less. */
static int32_t round_number(float min)
{
    int32_t number = 1;
    for (int i = 0; (float)number < min; i++)
        number = i % 3 == 1 ? number / 2 * 5 : number * 2;
    return number;
}

/* The ends of the ramp are round numbers, so that few edits change the colors. */
static void fit_tints(fell_relief *relief, const survey *land)
{
    const int32_t range = fell_max(land->highest - land->lowest, MIN_SPAN);
    const int32_t unit = round_number((float)range / 16);
    const int32_t low = fell_max(land->lowest / unit * unit, FELL_SEA_LEVEL);
    const float span = (float)fell_max((land->highest / unit + 1) * unit - low, MIN_SPAN);
    const float reach = fell_within(0.68F + 0.32F * span / ALPINE_SPAN, 0, 1);

    const float first = land_ramp[0].place;
    const float extent = 1 - first;
    relief->bottom = (float)low + first * span / reach;
    relief->tints_per_step = FELL_RELIEF_TONES / extent * reach / span;
    for (size_t i = 0; i < FELL_RELIEF_TONES; i++)
        relief->tints[i] = ramp_color(land_ramp, FELL_COUNT(land_ramp),
                                      first + extent * (float)i / FELL_RELIEF_TONES);
}

/* The light levels off, so that plains show their folds and mountains keep their detail. */
static void fit_light(fell_relief *relief, int32_t shrink)
{
    const float half_light = 150; /* Tones from level ground: a slope of about one in three. */
    const float half_depth = 90;
    relief->lights_per_step = 1.7F;
    for (; shrink > 1; shrink /= 2)
        relief->lights_per_step *= ROUGHNESS / 2;
    for (size_t i = 0; i < FELL_RELIEF_TONES; i++) {
        const float slope = (float)i - 0.5F * FELL_RELIEF_TONES;
        relief->lights[i] =
            ramp_color(light_ramp, FELL_COUNT(light_ramp), slope / (half_light + fabsf(slope)));
        relief->depths[i] =
            ramp_color(depth_ramp, FELL_COUNT(depth_ramp), (float)i / (half_depth + (float)i));
    }
}

static int32_t fit_contours(const fell_renderer *renderer, const survey *land, int32_t asked)
{
    if (asked < 0 || (asked == 0 && renderer->cell < MIN_CONTOURED_CELL))
        return 0;
    float rise = land->rise * (float)renderer->shrink / (float)land->step / (float)renderer->cell;
    for (int32_t step = fell_min(land->step, 8 * renderer->shrink); step > renderer->shrink;
         step /= 2)
        rise *= ROUGHNESS;
    if (asked == 0)
        return round_number(fell_within(18 * rise, 10, UINT16_MAX));
    while (renderer->cell == 1 && (float)asked < 2.5F * rise)
        asked *= 5;
    return fell_min(asked, 2 * UINT16_MAX);
}

static uint8_t figure_of(const char *kind)
{
    if (!*kind || fell_route_kind(kind))
        return FELL_FIGURE_NONE;
    return strcmp(kind, "tree") == 0 ? FELL_FIGURE_TREE : FELL_FIGURE_BUILDING;
}

static bool list_sites(fell_relief *relief, const fell_allocator *allocator)
{
    relief->site_count = relief->inventory->sites.list.count + 1;
    relief->sites = fell_alloc(allocator, relief->site_count, sizeof *relief->sites);
    for (size_t value = 0; relief->sites && value < relief->site_count; value++) {
        const fell_objects objects = fell_inventory_objects(relief->inventory, (uint16_t)value);
        for (size_t i = 0; i < 5; i++)
            relief->sites[value].figures[i] =
                figure_of(i < 4 ? objects.triangles[i] : objects.whole);
    }
    return relief->sites != NULL;
}

/* A palette has no room for marks, terrain colors or thin lines all over. */
static bool suits_palette(const fell_renderer *renderer, const fell_render_options *options)
{
    const fell_relief_options *shown = &renderer->relief->options;
    return renderer->cell == 1 && !options->highlight && shown->tint == FELL_TINT_HEIGHT &&
           !shown->contours && !shown->locks;
}

fell_status fell_relief_create(const fell_context *ctx, fell_renderer *renderer,
                               const fell_render_options *options, fell_error *err)
{
    if ((unsigned)options->relief.tint > FELL_TINT_TERRAIN)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no tint %d",
                         (int)options->relief.tint);

    survey land;
    FELL_TRY(take_survey(renderer->view, &land, err));
    fell_relief *relief = renderer->relief =
        fell_alloc_zeroed(&renderer->allocator, 1, sizeof *relief);
    if (!relief)
        return FELL_FAIL_MEMORY(err);

    relief->cpu = fell_cpu_detect();
    relief->options = options->relief;
    relief->options.contours = fit_contours(renderer, &land, options->relief.contours);
    relief->options.mesh &= renderer->cell >= FELL_MIN_MESH_CELL;
    fit_tints(relief, &land);
    fit_light(relief, renderer->shrink);
    if (options->relief.few_colors && suits_palette(renderer, options)) {
        relief->palette = fell_alloc_zeroed(&renderer->allocator, 1, sizeof *relief->palette);
        if (!relief->palette)
            return FELL_FAIL_MEMORY(err);
        fell_relief_fit_palette(relief);
    }
    FELL_TRY(fell_inventory_create(ctx, renderer->view, &relief->inventory, err));
    return list_sites(relief, &renderer->allocator) ? FELL_OK : FELL_FAIL_MEMORY(err);
}

void fell_relief_destroy(fell_relief *relief, const fell_allocator *allocator)
{
    if (!relief)
        return;
    fell_inventory_destroy(relief->inventory);
    fell_free(allocator, relief->sites);
    fell_free(allocator, relief->palette);
    fell_free(allocator, relief);
}
