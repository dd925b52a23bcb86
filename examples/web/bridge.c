/* What worker.js calls: from a recipe's text to its picture, or to its map file. */
#include "builtins.h"
#include "wesnoth_map.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/evaluator.h>
#include <fellmap/internal/inspect.h>
#include <fellmap/pack.h>
#include <fellmap/render.h>

#include <stdlib.h>
#include <string.h>

#ifdef __wasm__
#define IMPORT(name) __attribute__((import_module("page"), import_name(#name)))
#define EXPORT(name) __attribute__((export_name(#name)))
#else
#define IMPORT(name)
#define EXPORT(name)
#endif

/* Results go to worker.js through these. All that they point to lasts only for the call. */
IMPORT(example) void page_example(const char *name, const char *text);
/* `file` is "" for the user's own text. */
IMPORT(problem)
void page_problem(bool is_error, const char *file, int line, int column, const char *message,
                  const char *hint);
IMPORT(parameter)
void page_parameter(const char *name, const char *value, size_t value_size, const char *comment,
                    size_t comment_size);
IMPORT(picture) void page_picture(const void *rgba, int32_t width, int32_t height);
IMPORT(size) void page_size(int32_t width, int32_t height, bool is_hex);
IMPORT(file) void page_file(const void *bytes, size_t size, const char *suffix);
/* And it supplies these. The first gives "name=value" from web_alloc, or NULL for the default. */
IMPORT(value) char *page_value(const char *name);
IMPORT(label) void page_label(const char *text, uint8_t *coverage, int32_t width, int32_t height);

EXPORT(alloc) void *web_alloc(size_t size);
EXPORT(listExamples) void web_list_examples(void);
/* Frees `text`. A side of 0 is the recipe's. `look` is a web_look. */
EXPORT(run)
void web_run(char *text, size_t size, fell_engine engine, int32_t width, int32_t height,
             int32_t seed, int look);

/* In the order of LOOKS in worker.js. */
typedef enum web_look {
    LOOK_PLAIN,
    LOOK_TERRAIN,
    LOOK_ICONS,
    LOOK_FILE,
} web_look;

enum {
    RELIEF_SIDE = 1024,      /* A smaller relief is enlarged up to this many pixels. */
    MAX_PICTURE_SIDE = 4096, /* Phones have no larger canvas. */
};

#define OWN_NAME "the recipe"

/* One call of web_run, with all that it has to release. */
typedef struct web_job {
    fell_context *ctx;
    fell_recipe_desc desc;
    fell_generate_options options;
    web_look look;
    char **values;
    fell_recipe *recipe;
    fell_map *map;
    fell_renderer *renderer;
} web_job;

static web_set_cache sets;

void *web_alloc(size_t size)
{
    return malloc(size);
}

static void report(void *user, const fell_error *problem)
{
    (void)user;
    page_problem(problem->status != FELL_OK,
                 strcmp(problem->file, OWN_NAME) == 0 ? "" : problem->file, problem->line,
                 problem->column, problem->message, problem->hint);
}

static void draw_label(void *user, const char *text, uint8_t *coverage, int32_t width,
                       int32_t height)
{
    (void)user;
    page_label(text, coverage, width, height);
}

/* Those that make a map alone. Others are templates, or need a map to start from. */
void web_list_examples(void)
{
    for (const fell_builtin_file *at = fell_builtin_recipes; at->name; at++) {
        const fell_recipe_desc desc = {
            .text = (const char *)at->bytes, .size = at->size, .engine = FELL_ENGINE_FELLMAP};
        fell_recipe *recipe;
        if (web_parse(NULL, desc, &recipe, NULL) == FELL_OK && fell_recipe_describe(recipe).width)
            page_example(at->name, desc.text);
        fell_recipe_destroy(recipe);
    }
}

/* A first reading finds the parameters and their defaults, and a second gives them their values. */
static fell_status parse(web_job *job, fell_error *err)
{
    FELL_TRY(web_parse(job->ctx, job->desc, &job->recipe, err));
    fell_recipe_parameter found;
    size_t count = 0;
    while (fell_recipe_parameter_at(job->recipe, count, &found))
        count++;
    job->values = calloc(count + 1, sizeof *job->values);
    if (!job->values)
        return FELL_FAIL_MEMORY(err);

    char **next = job->values;
    for (size_t i = 0; fell_recipe_parameter_at(job->recipe, i, &found); i++) {
        page_parameter(found.name, found.value, found.value_size, found.comment,
                       found.comment_size);
        *next = page_value(found.name);
        next += *next != NULL;
    }
    if (next == job->values)
        return FELL_OK;

    fell_recipe_destroy(job->recipe);
    job->desc.values = (const char *const *)job->values;
    return web_parse(job->ctx, job->desc, &job->recipe, err);
}

static fell_status generate(web_job *job, fell_error *err)
{
    fell_generate_options *options = &job->options;
    FELL_TRY(web_named_set(&sets, job->recipe, &options->terrain, err));
    FELL_TRY(fell_recipe_check(job->ctx, job->recipe, options, err));
    FELL_TRY(fell_recipe_generate(job->ctx, job->recipe, options, &job->map, err));

    const fell_view *view = fell_map_view(job->map);
    if (!options->terrain && job->desc.engine == FELL_ENGINE_FELLMAP)
        FELL_TRY(web_guess_set(&sets, view, &options->terrain, err));
    fell_view_warn_of_unknown(job->ctx, view, options->terrain);
    return FELL_OK;
}

static fell_status send_packed(const web_job *job, fell_error *err)
{
    fell_packed packed;
    const fell_status status =
        fell_view_pack(job->ctx, fell_map_view(job->map), NULL, &packed, err);
    if (status == FELL_OK)
        page_file(packed.bytes, packed.size, ".fmap");
    fell_packed_release(&packed);
    return status;
}

static fell_status send_file(const web_job *job, fell_error *err)
{
    const fell_view *view = fell_map_view(job->map);
    if (!job->options.terrain || job->options.terrain != sets.wesnoth ||
        fell_view_grid(view) != FELL_GRID_HEX)
        return send_packed(job, err);

    char *text;
    size_t size;
    const fell_status status = web_spell_wesnoth_map(view, &text, &size, err);
    if (status == FELL_OK)
        page_file(text, size, ".map");
    free(text);
    return status;
}

static int32_t longer_side(fell_rect rect)
{
    return rect.width > rect.height ? rect.width : rect.height;
}

static fell_status create_renderer(web_job *job, fell_error *err)
{
    const fell_view *view = fell_map_view(job->map);
    const int32_t cells = longer_side(fell_view_bounds(view, FELL_PLANE_TERRAIN));
    fell_render_options options = {.terrain = job->options.terrain, .label = draw_label};
    if (job->look == LOOK_ICONS) {
        options.style = FELL_STYLE_ICONS;
        options.locations = true;
        FELL_TRY(web_add_icons(&sets, fell_view_grid(view), &options.terrain, err));
    } else if (fell_view_has_plane(view, FELL_PLANE_HEIGHT)) {
        options.relief.tint = job->look == LOOK_TERRAIN ? FELL_TINT_TERRAIN : FELL_TINT_HEIGHT;
        options.cell = RELIEF_SIDE / cells;
    }

    const fell_status status = fell_renderer_create(job->ctx, view, &options, &job->renderer, err);
    if (status == FELL_OK ? longer_side(fell_renderer_bounds(job->renderer)) <= MAX_PICTURE_SIDE
                          : status != FELL_ERROR_LIMIT)
        return status;

    fell_renderer_destroy(job->renderer);
    options.cell = MAX_PICTURE_SIDE / (cells + 1);
    for (options.shrink = 1; cells > options.shrink * MAX_PICTURE_SIDE;)
        options.shrink *= 2;
    options.cell += options.cell == 0;
    return fell_renderer_create(job->ctx, view, &options, &job->renderer, err);
}

static fell_status send_picture(web_job *job, fell_error *err)
{
    FELL_TRY(create_renderer(job, err));
    const fell_rect all = fell_renderer_bounds(job->renderer);
    const size_t count = (size_t)all.width * (size_t)all.height;
    uint32_t *pixels = calloc(count, sizeof *pixels);
    if (!pixels)
        return FELL_FAIL_MEMORY(err);

    const fell_status status =
        fell_renderer_draw(job->renderer, all, pixels, (size_t)all.width, err);
    /* A canvas has red in the lowest byte. */
    for (size_t i = 0; i < count; i++)
        pixels[i] = (pixels[i] & 0xFF00FF00) | (pixels[i] >> 16 & 0xFF) | (pixels[i] & 0xFF) << 16;
    if (status == FELL_OK)
        page_picture(pixels, all.width, all.height);
    free(pixels);
    return status;
}

static void send_size(const web_job *job)
{
    const fell_view *view = fell_map_view(job->map);
    const bool has_heights = fell_view_has_plane(view, FELL_PLANE_HEIGHT);
    const fell_rect all =
        fell_view_bounds(view, has_heights ? FELL_PLANE_HEIGHT : FELL_PLANE_TERRAIN);
    const int32_t border = 2 * fell_view_border(view);
    page_size(all.width - border, all.height - border, fell_view_grid(view) == FELL_GRID_HEX);
}

static fell_status run(web_job *job, fell_error *err)
{
    FELL_TRY(fell_context_create(&(fell_context_desc){.warn = report}, &job->ctx, err));
    FELL_TRY(parse(job, err));
    FELL_TRY(generate(job, err));
    send_size(job);
    return job->look == LOOK_FILE ? send_file(job, err) : send_picture(job, err);
}

void web_run(char *text, size_t size, fell_engine engine, int32_t width, int32_t height,
             int32_t seed, int look)
{
    web_job job = {.desc = {.text = text, .size = size, .name = OWN_NAME, .engine = engine},
                   .options = {.width = width, .height = height, .seed = seed},
                   .look = (web_look)look};
    fell_error err;
    if (run(&job, &err) != FELL_OK)
        report(NULL, &err);

    fell_renderer_destroy(job.renderer);
    fell_map_destroy(job.map);
    fell_recipe_destroy(job.recipe);
    for (char **value = job.values; value && *value; value++)
        free(*value);
    free(job.values);
    fell_context_destroy(job.ctx);
    free(text);
}
