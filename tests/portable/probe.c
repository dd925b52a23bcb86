/*
 * Generates and draws maps with the core alone, so that processors can be compared. A job on the
 * standard input is a line "ENGINE KERNEL WIDTH HEIGHT SEED DRAWS TEXT_BYTES SCRIPT_BYTES" and then
 * those bytes. It gives a line "STATUS HASH STACK_BYTES SECONDS MESSAGE", with the time of
 * generating.
 */
#include "builtins.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/evaluator.h>
#include <fellmap/pack.h>
#include <fellmap/render.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    ENGINE,
    KERNEL,
    WIDTH,
    HEIGHT,
    SEED,
    DRAWS,
    TEXT_BYTES,
    SCRIPT_BYTES,
    FIELD_COUNT
};
enum {
    KERNEL_REFERENCE,
    KERNEL_PORTABLE,
    KERNEL_BEST
};
enum {
    MARKED_BYTES = 1 << 20,
    MARK = 0xA5,
    DRAWN_SIDE = 512
};

typedef struct probe_job {
    int32_t fields[FIELD_COUNT];
    char *text;
    fell_recipe *recipe;
    fell_script *script;
    fell_map *map;
    uint64_t hash;
    double seconds;
    fell_error err;
} probe_job;

static web_set_cache sets;

/* FNV-1a. */
static void add_to_hash(probe_job *job, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        job->hash = (job->hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3;
}

static fell_status hash_map(probe_job *job, const fell_view *view)
{
    static uint16_t row[FELL_MAX_SIDE + 1];
    for (fell_plane plane = FELL_PLANE_TERRAIN; plane <= FELL_PLANE_LOCKS; plane++) {
        const fell_rect all = fell_view_bounds(view, plane);
        for (int32_t y = 0; fell_view_has_plane(view, plane) && y < all.height; y++) {
            FELL_TRY(fell_view_read(view, plane, (fell_rect){0, y, all.width, 1}, row,
                                    (size_t)all.width, &job->err));
            add_to_hash(job, row, (size_t)all.width * sizeof *row);
        }
    }

    /* This adds the palette, the locations and the routes. */
    fell_packed packed;
    const fell_status status = fell_view_pack(NULL, view, NULL, &packed, &job->err);
    if (status == FELL_OK)
        add_to_hash(job, packed.bytes, packed.size);
    fell_packed_release(&packed);
    return status;
}

static fell_status hash_picture(probe_job *job, const fell_render_options *options)
{
    static uint32_t pixels[DRAWN_SIDE * DRAWN_SIDE];
    fell_renderer *renderer;
    FELL_TRY(fell_renderer_create(NULL, fell_map_view(job->map), options, &renderer, &job->err));
    fell_rect area = fell_renderer_bounds(renderer);
    area.width = area.width < DRAWN_SIDE ? area.width : DRAWN_SIDE;
    area.height = area.height < DRAWN_SIDE ? area.height : DRAWN_SIDE;

    const fell_status status =
        fell_renderer_draw(renderer, area, pixels, (size_t)area.width, &job->err);
    add_to_hash(job, pixels, (size_t)area.width * (size_t)area.height * sizeof *pixels);
    fell_renderer_destroy(renderer);
    return status;
}

/* The processor's time, which a busy machine does not stretch. */
static double now(void)
{
#ifdef __wasi__
    /* WASI has no clock(), so run_wasi.js gives that time here. */
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
#else
    return (double)clock() / CLOCKS_PER_SEC;
#endif
}

static fell_status run(probe_job *job)
{
    const int32_t *fields = job->fields;
    fell_error *err = &job->err;
    const fell_recipe_desc desc = {.text = job->text,
                                   .size = (size_t)fields[TEXT_BYTES],
                                   .name = "job",
                                   .engine = (fell_engine)fields[ENGINE]};
    FELL_TRY(web_parse(NULL, desc, &job->recipe, err));
    if (fields[SCRIPT_BYTES] > 0)
        FELL_TRY(fell_script_parse(NULL, job->text + desc.size, (size_t)fields[SCRIPT_BYTES],
                                   "script", &job->script, err));

    fell_generate_options options = {.width = fields[WIDTH],
                                     .height = fields[HEIGHT],
                                     .seed = fields[SEED],
                                     .program = job->script};
    FELL_TRY(web_named_set(&sets, job->recipe, &options.terrain, err));
    FELL_TRY(fell_recipe_check(NULL, job->recipe, &options, err));
    const fell_evaluator evaluator = {.reference = fields[KERNEL] == KERNEL_REFERENCE,
                                      .cpu = fields[KERNEL] == KERNEL_BEST ? fell_cpu_detect()
                                                                           : FELL_CPU_PORTABLE};
    const double start = now();
    FELL_TRY(fell_recipe_generate_with(NULL, job->recipe, &options, evaluator, &job->map, err));
    job->seconds = now() - start;

    const fell_view *view = fell_map_view(job->map);
    FELL_TRY(hash_map(job, view));
    if (!fields[DRAWS])
        return FELL_OK;
    fell_render_options picture = {.terrain = options.terrain};
    FELL_TRY(hash_picture(job, &picture));
    picture.style = FELL_STYLE_ICONS;
    FELL_TRY(web_add_icons(&sets, fell_view_grid(view), &picture.terrain, err));
    return hash_picture(job, &picture);
}

/* Marks the stack below the caller, and returns how much of the last marking was overwritten. */
static size_t mark_stack(void)
{
    uint8_t room[MARKED_BYTES];
    volatile uint8_t *volatile below = room;
    size_t intact = 0;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the last call set it.
    while (intact < MARKED_BYTES && below[intact] == MARK)
        intact++;
    for (size_t i = intact; i < MARKED_BYTES; i++)
        below[i] = MARK;
    return MARKED_BYTES - intact;
}

static bool read_job(probe_job *job)
{
    char line[256];
    if (!fgets(line, sizeof line, stdin))
        return false;
    *job = (probe_job){.hash = 0xCBF29CE484222325};
    char *at = line;
    for (int i = 0; i < FIELD_COUNT; i++)
        job->fields[i] = (int32_t)strtol(at, &at, 10);

    const size_t size = (size_t)job->fields[TEXT_BYTES] + (size_t)job->fields[SCRIPT_BYTES];
    job->text = malloc(size + 1);
    return job->text && fread(job->text, 1, size, stdin) == size;
}

int main(void)
{
    /* Through these, neither is inlined, so both start at the same depth. */
    size_t (*volatile measure)(void) = mark_stack;
    fell_status (*volatile work)(probe_job *) = run;

    printf("%s\n", fell_cpu_detect() == FELL_CPU_VECTOR128 ? "vector128" : "other");
    for (probe_job job; read_job(&job);) {
        measure();
        const fell_status status = work(&job);
        const size_t stack = measure();
        printf("%d %016" PRIx64 " %zu %f %s\n", (int)status, job.hash, stack, job.seconds,
               status == FELL_OK ? "" : job.err.message);

        fell_map_destroy(job.map);
        fell_script_destroy(job.script);
        fell_recipe_destroy(job.recipe);
        free(job.text);
    }
    web_set_cache_release(&sets);
    return 0;
}
