/* Warnings about recipes that the games accept, or nearly, but that hardly do what was meant. */
#include "base/text.h"
#include "recipe/scene.h"

enum {
    MAX_WARNINGS = 100
};

typedef struct lint_state {
    const fell_context *ctx;
    const fell_recipe *recipe;
    size_t count;
    size_t offsets[MAX_WARNINGS]; /* Copies of a template would repeat its warnings. */
} lint_state;

/* Each place gets one warning. */
static void report(lint_state *linter, size_t offset, fell_error *warning)
{
    if (linter->count == MAX_WARNINGS)
        return;
    for (size_t i = 0; i < linter->count; i++)
        if (linter->offsets[i] == offset)
            return;

    linter->offsets[linter->count++] = offset;
    fell_recipe_locate(linter->recipe, offset, warning);
    fell_context_warn(linter->ctx, warning);
}

static void warn(lint_state *linter, size_t offset, const char *hint, const char *format, ...)
    FELL_PRINTF(4, 5);

static void warn(lint_state *linter, size_t offset, const char *hint, const char *format, ...)
{
    fell_error warning;
    va_list args;
    va_start(args, format);
    fell_error_vset(&warning, FELL_OK, format, args);
    va_end(args);
    fell_error_hint(&warning, "%s", hint);
    report(linter, offset, &warning);
}

static void lint_text(lint_state *linter)
{
    const fell_recipe *recipe = linter->recipe;
    if (recipe->engine != FELL_ENGINE_FELLMAP &&
        fell_bom_size(recipe->text.items, recipe->parts.items->size))
        warn(linter, 0, "save it as UTF-8 without a BOM, or as ANSI",
             "the game refuses a file that starts with a byte order mark (BOM)");
    if (recipe->stray_brace)
        warn(linter, recipe->stray_brace - 1, "look for a '}' too many above",
             "this '}' closes nothing, and the rest of the file is ignored");
    if (recipe->open_comment)
        warn(linter, recipe->open_comment - 1, "close it with */",
             "this comment swallows the rest of the file");
    else if (recipe->nul)
        warn(linter, recipe->nul - 1, "save the recipe as plain text",
             "a NUL byte ends the text here, and the rest of the file is ignored");
}

static void lint_assignment(lint_state *linter, const fell_assignment *assignment)
{
    const fell_attr attribute = assignment->attribute;
    const int32_t low = assignment->value;
    const int32_t high = assignment->high;
    if (assignment->wrapped)
        warn(linter, assignment->offset, "numbers go from -2147483648 to 2147483647",
             "this number is too large%s",
             linter->recipe->engine == FELL_ENGINE_FELLMAP ? "" : ", and wraps around");
    else if (high < low && linter->recipe->engine != FELL_ENGINE_FELLMAP)
        warn(linter, assignment->offset, "write the smaller number first",
             "the range %d - %d runs backward, and gives numbers far outside it", low, high);
    else if (attribute == FELL_ATTR_TURBULENCE && high < 10 && (low != 0 || high != 0))
        warn(linter, assignment->offset, "use 10, 100, 1000 or 10000",
             "turbulence below 10 does nothing");
    else if ((attribute == FELL_ATTR_ZOOM_X || attribute == FELL_ATTR_ZOOM_Y) &&
             (low < -100 || high > 100))
        warn(linter, assignment->offset, "", "%s is limited to the range from -100 to 99",
             fell_attributes[attribute].name);
}

static void lint_objects(lint_state *linter)
{
    const fell_recipe *recipe = linter->recipe;
    for (size_t i = 0; i < recipe->drawn; i++) {
        const fell_object *object = &recipe->objects.items[recipe->statements.items[i].object];
        if (object->kind == FELL_OBJECT_MAP && object->offset < recipe->parts.items->size)
            warn(linter, object->offset, "only the last map in a file is drawn",
                 "map '%s' is never drawn", object->name);
    }

    for (size_t i = 0; i < recipe->objects.count; i++) {
        const fell_object *object = &recipe->objects.items[i];
        if (object->kind == FELL_OBJECT_POINT &&
            !(object->assigned[FELL_ATTR_X] && object->assigned[FELL_ATTR_Y]))
            warn(linter, object->offset, "give both x and y; here a missing one counts as 0",
                 "the game puts a point without x or y at an arbitrary place");
    }
}

static void lint_layer(lint_state *linter, const fell_layer *layer)
{
    const fell_algorithm algorithm = layer->algorithm;
    const size_t at = fell_blame(linter->recipe, layer->object, FELL_ATTR_ALGORITHM);
    const fell_assignment *a = fell_assigned(linter->recipe, layer->object, FELL_ATTR_A);
    if ((algorithm == FELL_ALGO_RANDOM || algorithm == FELL_ALGO_RNDCHECKER) && a &&
        a->value <= -2 && a->high > -2)
        warn(linter, a->offset, "start the range at -1 or above",
             "for some seeds this range gives a=-2, which divides by zero");
    if (algorithm == FELL_ALGO_POLY && layer->point_count < 2)
        warn(linter, at, "put its corners inside it: point { x=10%; y=20%; };",
             "this polygon has %s", layer->point_count ? "only one point" : "no points");
    if (algorithm == FELL_ALGO_BORDER && !layer->parent)
        warn(linter, at, "a border follows the edge of the layer around it",
             "algo=border on a map is never true");
}

static void warn_of_script(lint_state *linter, const fell_object *object)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "no script is run, so ScriptAlgo%s counts as false everywhere", object->name);
    fell_error_advise(&warning, FELL_HINT_NAME_SCRIPT, "give it its Script.c");
    report(linter, fell_blame(linter->recipe, object, FELL_ATTR_ALGORITHM), &warning);
}

static void lint_scripts(lint_state *linter, const fell_scene *scene)
{
    for (size_t i = 0; i < scene->layer_count && !scene->options.script; i++)
        if (scene->layers[i].algorithm == FELL_ALGO_SCRIPT)
            warn_of_script(linter, scene->layers[i].object);
}

void fell_scene_lint_scripts(const fell_context *ctx, const fell_scene *scene)
{
    lint_scripts(&(lint_state){.ctx = ctx, .recipe = scene->recipe}, scene);
}

/* Each algorithm's bits say which attributes from `scale` to `within` mean something to it. */
static void lint_extensions(lint_state *linter, const fell_object *object)
{
    enum {
        SCALE = 1,
        OCTAVES = 2,
        ROUGH = 4,
        WARP = 8,
        FALLOFF = 16,
        COUNT = 32,
        SPACING = 64,
        OF = 128,
        WITHIN = 256
    };

    static const unsigned meaningful[FELL_ALGO_COUNT] = {
        [FELL_ALGO_SOLID] = FALLOFF,
        [FELL_ALGO_POLY] = FALLOFF,
        [FELL_ALGO_NOISE] = SCALE | OCTAVES | ROUGH | FALLOFF,
        [FELL_ALGO_RIDGES] = SCALE | OCTAVES | ROUGH | FALLOFF,
        [FELL_ALGO_ELLIPSE] = FALLOFF,
        [FELL_ALGO_CELLS] = SCALE | FALLOFF,
        [FELL_ALGO_SCATTER] = COUNT | SPACING | FALLOFF,
        [FELL_ALGO_HEIGHT] = WITHIN | FALLOFF,
        [FELL_ALGO_SLOPE] = WITHIN | FALLOFF,
        [FELL_ALGO_TEMPERATURE] = WITHIN | FALLOFF,
        [FELL_ALGO_RAIN] = WITHIN | FALLOFF,
        [FELL_ALGO_WATER] = OF | WITHIN | FALLOFF,
        [FELL_ALGO_TERRAIN] = OF | WITHIN | FALLOFF,
        [FELL_ALGO_REACH] = FALLOFF};
    const fell_assignment *named = fell_assigned(linter->recipe, object, FELL_ATTR_ALGORITHM);
    const int32_t algorithm = named ? named->value : FELL_ALGO_SOLID;
    for (fell_attr i = FELL_ATTR_SCALE; object->kind <= FELL_OBJECT_HEIGHT && i <= FELL_ATTR_WITHIN;
         i++)
        if (object->assigned[i] && !((meaningful[algorithm] | WARP) >> (i - FELL_ATTR_SCALE) & 1))
            warn(linter, fell_blame(linter->recipe, object, i), "", "'%s' means nothing to algo=%s",
                 fell_attributes[i].name, fell_algorithm_names[algorithm]);
}

static void lint_recipe(lint_state *linter)
{
    lint_text(linter);
    for (size_t i = 0; i < linter->recipe->assignments.count; i++)
        lint_assignment(linter, &linter->recipe->assignments.items[i]);
    lint_objects(linter);
}

void fell_recipe_lint(const fell_context *ctx, const fell_recipe *recipe, bool is_thorough,
                      bool has_script)
{
    lint_state linter = {.ctx = ctx, .recipe = recipe};
    if (is_thorough)
        lint_recipe(&linter);

    const fell_object *map = fell_recipe_map(recipe);
    for (const fell_object *at = map; at < map + map->span; at++) {
        const fell_assignment *algorithm = fell_assigned(recipe, at, FELL_ATTR_ALGORITHM);
        lint_extensions(&linter, at);
        if (algorithm && algorithm->value == FELL_ALGO_SCRIPT && !has_script)
            warn_of_script(&linter, at);
        for (fell_attr i = FELL_ATTR_EVAL_FUNCTION; i <= FELL_ATTR_DRAW_FUNCTION; i++)
            if (at->assigned[i])
                warn(&linter, fell_blame(recipe, at, i), "",
                     "'%s' marks cells only in the Clonk engines", fell_attributes[i].name);
    }
}

void fell_scene_lint(const fell_context *ctx, const fell_scene *scene)
{
    lint_state linter = {.ctx = ctx, .recipe = scene->recipe};
    lint_recipe(&linter);
    for (size_t i = 0; i < scene->layer_count; i++)
        lint_layer(&linter, &scene->layers[i]);
    lint_scripts(&linter, scene);
}
