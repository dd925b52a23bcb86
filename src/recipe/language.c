#include "recipe/language.h"

#include "base/memory.h"
#include "base/text.h"
#include "recipe/syntax.h"
#include "terrain/list.h"

#include <stdio.h>
#include <string.h>

const fell_attribute_info fell_attributes[FELL_ATTR_COUNT] = {
    [FELL_ATTR_X] = {.name = "x", .percent = true},
    [FELL_ATTR_Y] = {.name = "y", .percent = true},
    [FELL_ATTR_WIDTH] = {.name = "wdt", .initial = 100, .percent = true},
    [FELL_ATTR_HEIGHT] = {.name = "hgt", .initial = 100, .percent = true},
    [FELL_ATTR_OFFSET_X] = {.name = "ox", .percent = true},
    [FELL_ATTR_OFFSET_Y] = {.name = "oy", .percent = true},
    [FELL_ATTR_A] = {.name = "a"},
    [FELL_ATTR_B] = {.name = "b"},
    [FELL_ATTR_ZOOM_X] = {.name = "zoomX"},
    [FELL_ATTR_ZOOM_Y] = {.name = "zoomY"},
    [FELL_ATTR_TURBULENCE] = {.name = "turbulence"},
    [FELL_ATTR_LAMBDA] = {.name = "lambda"},
    [FELL_ATTR_ROTATE] = {.name = "rotate"},
    [FELL_ATTR_SEED] = {.name = "seed"},
    [FELL_ATTR_INVERT] = {.name = "invert"},
    [FELL_ATTR_LOOSE] = {.name = "loosebounds"},
    [FELL_ATTR_GROUP] = {.name = "grp"},
    [FELL_ATTR_MASK] = {.name = "mask"},
    [FELL_ATTR_UNDERGROUND] = {.name = "sub", .initial = 1},
    [FELL_ATTR_MATERIAL] = {.name = "mat", .example = "Earth"},
    [FELL_ATTR_TEXTURE] = {.name = "tex", .example = "Rough"},
    [FELL_ATTR_ALGORITHM] = {.name = "algo", .example = "bozo"},
    [FELL_ATTR_EVAL_FUNCTION] = {.name = "evalFn", .example = "PlaceTree"},
    [FELL_ATTR_DRAW_FUNCTION] = {.name = "drawFn", .example = "PlaceTree"},
    [FELL_ATTR_SCALE] = {.name = "scale"},
    [FELL_ATTR_OCTAVES] = {.name = "octaves"},
    [FELL_ATTR_ROUGH] = {.name = "rough"},
    [FELL_ATTR_WARP] = {.name = "warp"},
    [FELL_ATTR_FALLOFF] = {.name = "falloff"},
    [FELL_ATTR_NUMBER] = {.name = "count"},
    [FELL_ATTR_SPACING] = {.name = "spacing"},
    [FELL_ATTR_OF] = {.name = "of", .example = "Forest"},
    [FELL_ATTR_WITHIN] = {.name = "within"},
    [FELL_ATTR_SET] = {.name = "set"},
    [FELL_ATTR_ADD] = {.name = "add"},
    [FELL_ATTR_CAP] = {.name = "cap"},
    [FELL_ATTR_STRENGTH] = {.name = "strength"},
    [FELL_ATTR_CATCHMENT] = {.name = "catchment"},
    [FELL_ATTR_BREACH] = {.name = "breach"},
    [FELL_ATTR_KEEP] = {.name = "keep", .example = "Keep"},
    [FELL_ATTR_CASTLE] = {.name = "castle", .example = "Castle"},
    [FELL_ATTR_BRIDGE] = {.name = "bridge", .example = "Bridge"},
    [FELL_ATTR_NORTH] = {.name = "north"},
    [FELL_ATTR_SOUTH] = {.name = "south"},
    [FELL_ATTR_WIND] = {.name = "wind"},
    [FELL_ATTR_RAIN] = {.name = "rain"},
    [FELL_ATTR_LAPSE] = {.name = "lapse"},
    [FELL_ATTR_LAND] = {.name = "land"},
    [FELL_ATTR_GRADE] = {.name = "grade"},
};

const char *const fell_algorithm_names[FELL_ALGO_COUNT] = {
    [FELL_ALGO_SOLID] = "solid",
    [FELL_ALGO_RANDOM] = "random",
    [FELL_ALGO_RNDCHECKER] = "rndchecker",
    [FELL_ALGO_CHECKER] = "checker",
    [FELL_ALGO_BOZO] = "bozo",
    [FELL_ALGO_SIN] = "sin",
    [FELL_ALGO_LINES] = "lines",
    [FELL_ALGO_BOXES] = "boxes",
    [FELL_ALGO_RNDALL] = "rndall",
    [FELL_ALGO_GRADIENT] = "gradient",
    [FELL_ALGO_MANDEL] = "mandel",
    [FELL_ALGO_BORDER] = "border",
    [FELL_ALGO_POLY] = "poly",
    [FELL_ALGO_SCRIPT] = "script",
    [FELL_ALGO_NOISE] = "noise",
    [FELL_ALGO_RIDGES] = "ridges",
    [FELL_ALGO_ELLIPSE] = "ellipse",
    [FELL_ALGO_CELLS] = "cells",
    [FELL_ALGO_SCATTER] = "scatter",
    [FELL_ALGO_HEIGHT] = "height",
    [FELL_ALGO_SLOPE] = "slope",
    [FELL_ALGO_TEMPERATURE] = "temperature",
    [FELL_ALGO_RAIN] = "rain",
    [FELL_ALGO_WATER] = "water",
    [FELL_ALGO_TERRAIN] = "terrain",
    [FELL_ALGO_REACH] = "reach",
};

const char *const fell_object_names[FELL_OBJECT_KINDS] = {
    "map",   "overlay", "point",    "height", "sea",     "erode",  "rivers", "starts",
    "roads", "streams", "villages", "vary",   "climate", "plains", "keeps"};

#define ONLY(name) (UINT64_C(1) << FELL_ATTR_##name)
#define BELOW(name) (ONLY(name) - 1)

/* One bit for each attribute that a kind of object has in the fellmap engine. */
static uint64_t attributes_of(fell_object_kind kind)
{
    static const uint64_t all[FELL_OBJECT_KINDS] = {
        [FELL_OBJECT_MAP] = BELOW(SET),
        [FELL_OBJECT_OVERLAY] = BELOW(SET),
        [FELL_OBJECT_POINT] = ONLY(X) | ONLY(Y),
        [FELL_OBJECT_HEIGHT] =
            (BELOW(STRENGTH) & ~(ONLY(MATERIAL) | ONLY(TEXTURE) | ONLY(UNDERGROUND))) | ONLY(LAND) |
            ONLY(GRADE),
        [FELL_OBJECT_SEA] = ONLY(OF),
        [FELL_OBJECT_ERODE] = ONLY(STRENGTH) | ONLY(GRADE) | ONLY(SEED),
        [FELL_OBJECT_RIVERS] = ONLY(CATCHMENT) | ONLY(BREACH),
        [FELL_OBJECT_STARTS] = ONLY(NUMBER) | ONLY(KEEP) | ONLY(CASTLE) | ONLY(MATERIAL) |
                               ONLY(WITHIN) | ONLY(OF) | ONLY(A) | ONLY(B) | ONLY(ROTATE) |
                               ONLY(SEED),
        [FELL_OBJECT_ROADS] = ONLY(MATERIAL) | ONLY(BRIDGE) | ONLY(OF) | ONLY(NUMBER) |
                              ONLY(SPACING) | ONLY(SCALE) | ONLY(SEED),
        [FELL_OBJECT_STREAMS] = ONLY(NUMBER) | ONLY(MATERIAL) | ONLY(SEED),
        [FELL_OBJECT_VILLAGES] = ONLY(NUMBER) | ONLY(MATERIAL) | ONLY(OF) | ONLY(A) | ONLY(B) |
                                 ONLY(SPACING) | ONLY(SEED),
        [FELL_OBJECT_VARY] = ONLY(MATERIAL),
        [FELL_OBJECT_CLIMATE] =
            ONLY(NORTH) | ONLY(SOUTH) | ONLY(WIND) | ONLY(RAIN) | ONLY(LAPSE) | ONLY(SEED),
        [FELL_OBJECT_PLAINS] = ONLY(CATCHMENT) | ONLY(SCALE) | ONLY(SEED),
        [FELL_OBJECT_KEEPS] =
            ONLY(NUMBER) | ONLY(KEEP) | ONLY(CASTLE) | ONLY(OF) | ONLY(A) | ONLY(B) | ONLY(SEED),
    };
    return all[kind];
}

/* What people write when they guess. */
static const struct {
    const char *guess, *name;
} spelled_out[] = {
    {"width", "wdt"},  {"height", "hgt"},     {"material", "mat"}, {"texture", "tex"},
    {"group", "grp"},  {"algorithm", "algo"}, {"zoom", "zoomX"},   {"rotation", "rotate"},
    {"offsetx", "ox"}, {"offsety", "oy"},     {"w", "wdt"},        {"h", "hgt"},
};

fell_status fell_refuse_extension(const fell_recipe *recipe, const fell_token *word,
                                  fell_error *err)
{
    fell_error_set(err, FELL_ERROR_INPUT, "the games do not know '%s'", word->word);
    fell_recipe_locate(recipe, word->offset, err);
    fell_error_hint(err, "it belongs to the fellmap engine, which reads .recipe files");
    return FELL_ERROR_INPUT;
}

static const char *attribute_name(size_t index)
{
    return fell_attributes[index].name;
}

static const char *algorithm_name(size_t index)
{
    return fell_algorithm_names[index];
}

/* Hints at the nearest of some names, unless `best` is given, or else lists them all. */
static void suggest(const char *word, const char *best, const char *what,
                    const char *(*name)(size_t), uint64_t choices, fell_error *err)
{
    fell_suggestion suggestion = {.word = word};
    char list[sizeof err->hint] = "";
    for (size_t i = 0; choices; i++, choices >>= 1) {
        if (!(choices & 1))
            continue;
        fell_suggestion_offer(&suggestion, name(i));
        const size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s",
                 !length       ? ""
                 : choices > 1 ? ", "
                               : " and ",
                 name(i));
    }

    if (best || suggestion.best)
        fell_error_hint(err, "did you mean '%s'?", best ? best : suggestion.best);
    else
        fell_error_hint(err, "%s %s", what, list);
}

fell_status fell_attribute_find(const fell_recipe *recipe, fell_object_kind owner,
                                const fell_token *name, fell_attr *attribute, fell_error *err)
{
    const bool is_ours = recipe->engine == FELL_ENGINE_FELLMAP;
    const uint64_t choices = attributes_of(owner) & (is_ours ? UINT64_MAX : BELOW(SCALE));
    for (*attribute = 0;
         *attribute < FELL_ATTR_COUNT && strcmp(name->word, attribute_name(*attribute)) != 0;)
        ++*attribute;
    if (choices >> *attribute & 1)
        return FELL_OK;
    if (!is_ours && *attribute >= FELL_ATTR_SCALE && *attribute < FELL_ATTR_COUNT)
        return fell_refuse_extension(recipe, name, err);

    const char *best = NULL;
    for (size_t i = 0;
         owner != FELL_OBJECT_POINT && owner <= FELL_OBJECT_HEIGHT && i < FELL_COUNT(spelled_out);
         i++)
        best = fell_same_in_any_case(name->word, spelled_out[i].guess) ? spelled_out[i].name : best;

    if (*attribute == FELL_ATTR_COUNT)
        fell_error_set(err, FELL_ERROR_INPUT, "unknown attribute '%s'", name->word);
    else
        fell_error_set(err, FELL_ERROR_INPUT, "%s has no attribute '%s'",
                       owner == FELL_OBJECT_POINT ? "a point" : fell_object_names[owner],
                       name->word);
    fell_recipe_locate(recipe, name->offset, err);
    if (owner == FELL_OBJECT_POINT)
        fell_error_hint(err, "a point has only x and y");
    else if (is_ours && owner == FELL_OBJECT_MAP &&
             fell_list_has("version,size,grid,terrain,symmetry", name->word))
        fell_error_hint(err, "it is a setting of the file: move it above the map");
    else if (is_ours && owner <= FELL_OBJECT_OVERLAY && *attribute >= FELL_ATTR_SET &&
             *attribute <= FELL_ATTR_CAP)
        fell_error_hint(err, "heights have layers of their own: height { %s=50; };", name->word);
    else
        suggest(name->word, best, "the attributes are", attribute_name, choices, err);
    return FELL_ERROR_INPUT;
}

fell_status fell_algorithm_find(const fell_recipe *recipe, const fell_token *name,
                                int32_t *algorithm, fell_error *err)
{
    const int32_t count = recipe->engine == FELL_ENGINE_FELLMAP ? FELL_ALGO_COUNT : FELL_ALGO_NOISE;
    for (*algorithm = 0; *algorithm < FELL_ALGO_COUNT; ++*algorithm)
        if (strcmp(name->word, fell_algorithm_names[*algorithm]) == 0)
            return *algorithm < count ? FELL_OK : fell_refuse_extension(recipe, name, err);
    fell_error_set(err, FELL_ERROR_INPUT, "unknown algorithm '%s'", name->word);
    fell_recipe_locate(recipe, name->offset, err);
    suggest(name->word, NULL, "the algorithms are", algorithm_name, (UINT64_C(1) << count) - 1,
            err);
    return FELL_ERROR_INPUT;
}

bool fell_engine_has_attribute(fell_engine engine, fell_object_kind owner, fell_attr attribute)
{
    return (attributes_of(owner) >> attribute & 1) &&
           (engine == FELL_ENGINE_FELLMAP || attribute < FELL_ATTR_SCALE);
}
