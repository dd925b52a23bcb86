#include "recipe/clonk/simple.h"

#include "base/integer.h"
#include "base/memory.h"
#include "recipe/arithmetic.h"

#include <fellmap/edit.h>
#include <fellmap/internal/error.h>

#include <math.h>

#define PI 3.14159265358979323846

enum {
    CELLS_FOR_A_VEIN = 15000,
    MAX_VEINS = 100000000,
};

typedef struct sketch {
    const fell_clonk_settings *settings;
    fell_random *random;
    fell_point size;
    uint8_t *cells; /* Palette indices, of which there are few. */
    int32_t *tops;  /* For each column, no ground lies above this. */
    uint8_t ground;
} sketch;

int32_t fell_random_in(fell_random *random, fell_clonk_range range)
{
    const uint32_t drawn = fell_random_below(random, 2 * (uint32_t)range.spread + 1);
    const int32_t value = fell_sub(fell_add(range.base, (int32_t)drawn), range.spread);
    return value < range.min ? range.min : value > range.max ? range.max : value;
}

/* From -half to half. OpenClonk subtracts without a sign, so what should be negative is huge. */
static double draw_around_zero(const sketch *s, uint32_t half)
{
    const uint32_t drawn = fell_random_below(s->random, 2 * half + 1) - half;
    return s->settings->engine == FELL_ENGINE_OPENCLONK ? (double)drawn : (double)(int32_t)drawn;
}

static uint8_t *cell_at(const sketch *s, int32_t x, int32_t y)
{
    return &s->cells[(size_t)y * (size_t)s->size.x + (size_t)x];
}

static void draw_ground(const sketch *s)
{
    const fell_clonk_settings *settings = s->settings;
    const double amplitude = fell_random_in(s->random, settings->amplitude);
    const double phase = fell_random_in(s->random, settings->phase);
    const double period = (double)fell_random_in(s->random, settings->period) * settings->widening;
    const double roughness = fell_random_in(s->random, settings->random);
    const int32_t middle = fell_min(s->size.x, s->size.y) / 2;
    const int32_t reach = middle * 3 / 4;
    double wander = draw_around_zero(s, 1000) / 1000;
    double slope = draw_around_zero(s, 100) / 20000;
    for (int32_t x = 0; x < s->size.x; x++) {
        wander += slope;
        slope = fmax(fmin(slope + draw_around_zero(s, 50) / 10000, 0.05), -0.05);
        slope += wander < -0.5 ? 0.01 : wander > 0.5 ? -0.01 : 0;
        const double wave = sin(20 * PI * period / 100 * x / s->size.x + 2 * PI * phase / 100);
        const double depth = reach * (wave * amplitude / 100 + wander * roughness / 100);
        s->tops[x] = middle + fell_clamp(fabs(depth) < INT32_MAX ? (int32_t)depth : INT32_MIN,
                                         -reach, reach);
    }

    for (int32_t y = 0; y < s->size.y; y++)
        for (int32_t x = 0; x < s->size.x; x++)
            *cell_at(s, x, y) = y >= s->tops[x] ? s->ground : 0;
}

static void pour(const sketch *s, uint8_t liquid)
{
    const int64_t level = fell_random_in(s->random, s->settings->liquid_level);
    for (int32_t y = fell_clamp(s->size.y * (100 - level) / 100, 0, s->size.y); y < s->size.y; y++)
        for (int32_t x = 0; x < s->size.x; x++)
            *cell_at(s, x, y) = *cell_at(s, x, y) ? *cell_at(s, x, y) : liquid;
}

static void set_if_ground(const sketch *s, int32_t x, int32_t y, uint8_t vein)
{
    if (x >= 0 && y >= 0 && x < s->size.x && y < s->size.y && *cell_at(s, x, y) == s->ground)
        *cell_at(s, x, y) = vein;
}

static void draw_vein(const sketch *s, uint8_t vein)
{
    int32_t x = (int32_t)fell_random_below(s->random, (uint32_t)s->size.x);
    while (s->tops[x] < s->size.y && *cell_at(s, x, s->tops[x]) != s->ground)
        s->tops[x]++;

    int32_t y =
        fell_add(s->tops[x] + 5,
                 (int32_t)fell_random_below(s->random, (uint32_t)(s->size.y - s->tops[x] - 10)));
    for (uint32_t steps = fell_random_below(s->random, 15); steps > 0; steps--) {
        x += (int32_t)fell_random_below(s->random, 9) - 4;
        y = fell_add(y, (int32_t)fell_random_below(s->random, 3) - 1);
        for (int32_t i = (int32_t)fell_random_below(s->random, 3); i <= 4; i++) {
            set_if_ground(s, x + i, y, vein);
            set_if_ground(s, x + i + 1, fell_add(y, 1), vein);
        }
    }
}

static fell_status intern(fell_edit *edit, const fell_palette_entry *entry, uint8_t *index,
                          fell_error *err)
{
    uint16_t wide;
    FELL_TRY(fell_edit_intern(edit, entry, &wide, err));
    *index = (uint8_t)wide;
    return FELL_OK;
}

static fell_status draw(const fell_context *ctx, sketch *s, uint16_t *row, fell_edit *edit,
                        fell_error *err)
{
    uint8_t index;
    FELL_TRY(intern(edit, &s->settings->ground, &s->ground, err));
    FELL_TRY(intern(edit, &s->settings->liquid, &index, err));
    draw_ground(s);
    pour(s, index);
    for (const fell_clonk_vein *vein = s->settings->veins;
         vein < s->settings->veins + s->settings->vein_count; vein++) {
        const int64_t count = (int64_t)vein->count * s->size.x * s->size.y / CELLS_FOR_A_VEIN;
        if (count > MAX_VEINS)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "the layer of %s passes the limit of %d veins",
                             vein->entry.terrain, MAX_VEINS);
        FELL_TRY(intern(edit, &vein->entry, &index, err));
        for (int64_t i = 0; i < count; i++) {
            if (i % 4096 == 0 && fell_context_canceled(ctx))
                return FELL_FAIL_CANCELED(err);
            draw_vein(s, index);
        }
    }

    for (int32_t y = 0; y < s->size.y; y++) {
        for (int32_t x = 0; x < s->size.x; x++)
            row[x] = *cell_at(s, x, y);
        FELL_TRY(fell_edit_write(edit, FELL_PLANE_TERRAIN, (fell_rect){0, y, s->size.x, 1}, row, 0,
                                 err));
    }
    return fell_edit_commit(edit, err);
}

fell_status fell_simple_map(const fell_context *ctx, const fell_clonk_settings *settings,
                            fell_point size, fell_random *random, fell_map **map, fell_error *err)
{
    FELL_TRY(fell_map_create(
        ctx, &(fell_map_desc){.width = size.x, .height = size.y, .fill = {.terrain = "Sky"}}, map,
        err));

    const fell_allocator allocator = fell_context_allocator(ctx);
    sketch s = {settings, random, size, fell_alloc(&allocator, (size_t)size.x, (size_t)size.y),
                .tops = fell_alloc(&allocator, (size_t)size.x, sizeof *s.tops)};
    uint16_t *row = fell_alloc(&allocator, (size_t)size.x, sizeof *row);
    fell_edit *edit = NULL;
    fell_status status =
        s.cells && s.tops && row ? fell_edit_begin(*map, NULL, &edit, err) : FELL_FAIL_MEMORY(err);
    if (status == FELL_OK)
        status = draw(ctx, &s, row, edit, err);
    if (status == FELL_OK)
        status = fell_map_clear_history(*map, err);
    FELL_FREE_ALL(&allocator, s.cells, s.tops, row);
    if (status != FELL_OK) {
        fell_map_destroy(*map);
        *map = NULL;
    }
    return status;
}
