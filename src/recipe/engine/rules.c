#include "recipe/engine/tile.h"
#include "recipe/window.h"

#include <string.h>

enum {
    MAX_STEPS = 4000000, /* For each cell, as in the Clonk engines. */
    MAX_PLAY_CELLS = 1 << 24,
};

static const struct {
    fell_attr attribute;
    bool is_plain; /* There is nothing for it to be a percent of. */
    double min, max;
} limits[] = {
    {FELL_ATTR_OCTAVES, true, 1, 16},
    {FELL_ATTR_ROUGH, false, 0, 100},
    {FELL_ATTR_SCALE, false, 0.01, 1e6},
    {FELL_ATTR_WARP, false, 0, 1e6},
    {FELL_ATTR_FALLOFF, false, 0, 1e6},
    {FELL_ATTR_NUMBER, true, 0, 1e6},
    {FELL_ATTR_SPACING, false, 0, 1e6},
    {FELL_ATTR_WITHIN, false, 0, 1e6},
    {FELL_ATTR_SET, true, 0, 6553.5},
    {FELL_ATTR_CAP, true, 0, 6553.5},
    {FELL_ATTR_ADD, true, -6553.5, 6553.5},
    {FELL_ATTR_STRENGTH, false, 1, 1000},
    {FELL_ATTR_BREACH, true, 0, 10},
    {FELL_ATTR_CATCHMENT, false, 0, 1e9},
    {FELL_ATTR_LAMBDA, false, INT32_MIN, 10000},
    {FELL_ATTR_NORTH, true, -90, 90},
    {FELL_ATTR_SOUTH, true, -90, 90},
    {FELL_ATTR_WIND, true, -360, 360},
    {FELL_ATTR_RAIN, true, 1, 10000},
    {FELL_ATTR_LAPSE, true, 0, 1000},
    {FELL_ATTR_LAND, false, 1, 99},
    {FELL_ATTR_GRADE, false, 0.1, 1000},
};

static fell_status check_numbers(const fell_mapgen *m, const fell_part *part, fell_error *err)
{
    for (size_t i = 0; i < FELL_COUNT(limits); i++) {
        const fell_assignment *assignment =
            fell_assigned(m->recipe, part->object, limits[i].attribute);
        if (assignment && assignment->percent && limits[i].is_plain)
            return FELL_PART_FAIL(m, part, limits[i].attribute, FELL_ERROR_INPUT, "leave out the %",
                                  err, "%s cannot be a percent",
                                  fell_attributes[limits[i].attribute].name);
        for (size_t end = 0; assignment && end < 2; end++)
            if (assignment->ends[end] < limits[i].min - 1e-6 ||
                assignment->ends[end] > limits[i].max)
                return FELL_PART_FAIL(m, part, limits[i].attribute, FELL_ERROR_LIMIT, NULL, err,
                                      "%s is %.10g to %.10g, not %.10g",
                                      fell_attributes[limits[i].attribute].name, limits[i].min,
                                      limits[i].max, assignment->ends[end]);
    }
    if ((part->algorithm == FELL_ALGO_RANDOM || part->algorithm == FELL_ALGO_RNDCHECKER) &&
        fell_part_number(m, part, FELL_ATTR_A, 0) == -2)
        return FELL_PART_FAIL(
            m, part, FELL_ATTR_A, FELL_ERROR_INPUT, "one spot in a+2 is filled: use a=0 or more",
            err, "algo=%s with a=-2 divides by zero", fell_algorithm_names[part->algorithm]);
    return FELL_OK;
}

static fell_status check_choice(const fell_mapgen *m, const fell_part *part,
                                const char *const *choices, const char *hint, fell_error *err)
{
    const char *text = fell_part_text(m, part, FELL_ATTR_OF, *choices);
    for (; *choices; choices++)
        if (strcmp(text, *choices) == 0)
            return FELL_OK;
    return FELL_PART_FAIL(m, part, FELL_ATTR_OF, FELL_ERROR_INPUT, hint, err,
                          "there is no such kind as '%s'", text);
}

static fell_status check_names(const fell_mapgen *m, const fell_part *part, fell_error *err)
{
    static const fell_attr terrains[] = {FELL_ATTR_MATERIAL, FELL_ATTR_KEEP, FELL_ATTR_CASTLE,
                                         FELL_ATTR_BRIDGE};
    for (size_t i = 0; i < FELL_COUNT(terrains); i++)
        if (fell_part_has(part, terrains[i]) && part->is_active && !part->mask)
            FELL_TRY(fell_mapgen_entry(m, part, terrains[i], NULL, &(fell_entry_text){0},
                                       &(fell_palette_entry){0}, err));
    if (part->object->kind == FELL_OBJECT_SEA)
        return check_choice(m, part, (const char *[]){"all", "connected", "none", NULL},
                            "a sea is all, connected or none", err);
    if (part->algorithm == FELL_ALGO_WATER)
        return check_choice(m, part, (const char *[]){"sea", "river", "lake", NULL},
                            "water is sea, river or lake", err);
    if (!fell_part_has(part, FELL_ATTR_OF) && part->algorithm == FELL_ALGO_TERRAIN)
        return FELL_PART_FAIL(m, part, FELL_ATTR_ALGORITHM, FELL_ERROR_INPUT,
                              "for example: of=Forest; or of=\"G*,*^F*\";", err,
                              "algo=terrain needs a pattern");

    fell_pattern *pattern = NULL;
    if (fell_part_has(part, FELL_ATTR_OF))
        FELL_TRY(fell_mapgen_pattern(m, part, &pattern, err));
    fell_pattern_destroy(pattern);
    return FELL_OK;
}

static fell_status check_place(const fell_mapgen *m, const fell_part *part, fell_error *err)
{
    const fell_object_kind kind = part->object->kind;
    const fell_part *parent = part->parent;
    const bool needs_land = fell_is_land_step(kind) || (part->algorithm >= FELL_ALGO_HEIGHT &&
                                                        part->algorithm <= FELL_ALGO_WATER);
    if (needs_land && !m->has_heights)
        return FELL_PART_FAIL(m, part, FELL_ATTR_ALGORITHM, FELL_ERROR_INPUT,
                              "add a height layer, or give a base with heights", err,
                              "'%s' needs a map with heights",
                              kind >= FELL_OBJECT_SEA ? fell_object_names[kind]
                                                      : fell_algorithm_names[part->algorithm]);
    if ((fell_is_play_step(kind) || part->algorithm == FELL_ALGO_REACH) &&
        (int64_t)m->target.width * m->target.height > MAX_PLAY_CELLS)
        return FELL_PART_FAIL(m, part, FELL_ATTR_ALGORITHM, FELL_ERROR_LIMIT, NULL, err,
                              "this works on at most %d cells, as in 4096x4096", MAX_PLAY_CELLS);
    if (parent && parent->parent && part->is_active && !parent->group &&
        kind != FELL_OBJECT_POINT && kind != parent->object->kind)
        return FELL_PART_FAIL(
            m, part, FELL_ATTR_X, FELL_ERROR_INPUT,
            "give the outer layer the same keyword, or join the two with &", err, "%s",
            kind == FELL_OBJECT_HEIGHT ? "a height layer cannot be inside an overlay"
                                       : "an overlay cannot paint inside a height layer");
    if (part->algorithm == FELL_ALGO_BORDER && parent && parent->group)
        return FELL_PART_FAIL(
            m, part, FELL_ATTR_ALGORITHM, FELL_ERROR_INPUT,
            "remove grp=1 from the parent, or put the border inside another overlay", err,
            "algo=border directly inside a group depends on itself");
    if (!parent && part->algorithm >= FELL_ALGO_SCATTER)
        return FELL_PART_FAIL(m, part, FELL_ATTR_ALGORITHM, FELL_ERROR_INPUT,
                              "put it on a layer inside the map", err, "a map cannot have algo=%s",
                              fell_algorithm_names[part->algorithm]);
    return FELL_OK;
}

static fell_status check_starts(const fell_mapgen *m, const fell_part *part, fell_error *err)
{
    const fell_assignment *count = fell_assigned(m->recipe, part->object, FELL_ATTR_NUMBER);
    if (count && (fmin(count->ends[0], count->ends[1]) < 2 ||
                  fmax(count->ends[0], count->ends[1] - 1) > FELL_MAX_STARTS))
        return FELL_PART_FAIL(m, part, FELL_ATTR_NUMBER, FELL_ERROR_INPUT, NULL, err,
                              "there are starts for 2 to %d sides", FELL_MAX_STARTS);

    const fell_assignment *castle = fell_assigned(m->recipe, part->object, FELL_ATTR_B);
    if (castle && (fmin(castle->ends[0], castle->ends[1]) < 0 ||
                   fmax(castle->ends[0], castle->ends[1]) > FELL_MAX_CASTLE))
        return FELL_PART_FAIL(m, part, FELL_ATTR_B, FELL_ERROR_LIMIT, NULL, err,
                              "a castle has 0 to %d cells", FELL_MAX_CASTLE);

    const int sides = fell_part_sides(m, part);
    if (sides % m->images.count != 0)
        return FELL_PART_FAIL(
            m, part, FELL_ATTR_NUMBER, FELL_ERROR_INPUT, "choose another symmetry, or none", err,
            "a symmetry of %d parts cannot hold %d sides", m->images.count, sides);
    return FELL_OK;
}

static double steps_of(const fell_mapgen *m, const fell_part *part)
{
    double passes = 0;
    for (int64_t rest = (int64_t)fell_part_number(m, part, FELL_ATTR_TURBULENCE, 0); rest >= 10;
         rest /= 10)
        passes += fell_maxf(fell_part_number(m, part, FELL_ATTR_LAMBDA, 0) + 1, 0);
    const float rounds = fell_part_number(m, part, FELL_ATTR_A, 0);
    const double own = part->algorithm == FELL_ALGO_MANDEL  ? (rounds != 0 ? fabsf(rounds) : 1000)
                       : part->algorithm >= FELL_ALGO_NOISE ? 50
                                                            : 1;
    return own + 6 * passes;
}

fell_status fell_mapgen_validate(const fell_mapgen *m, fell_error *err)
{
    double steps = 0;
    for (const fell_part *part = m->parts; part < m->parts + m->part_count; part++) {
        FELL_TRY(check_numbers(m, part, err));
        FELL_TRY(check_place(m, part, err));
        FELL_TRY(check_names(m, part, err));
        if (part->object->kind == FELL_OBJECT_STARTS)
            FELL_TRY(check_starts(m, part, err));
        steps += steps_of(m, part);
        /* These draw the chains around them once more, and a scatter its own. */
        for (const fell_part *outer = part->algorithm == FELL_ALGO_SCATTER ? part : part->parent;
             outer && (part->algorithm == FELL_ALGO_BORDER || part->algorithm == FELL_ALGO_SCATTER);
             outer = outer->parent)
            for (const fell_part *member = outer->chain;
                 member && member->chain == outer->chain && steps <= MAX_STEPS;
                 member = member->next)
                steps += steps_of(m, member) * (member->group ? member->object->span : 1);
        if (steps > MAX_STEPS)
            return FELL_PART_FAIL(
                m, part, FELL_ATTR_ALGORITHM, FELL_ERROR_LIMIT,
                "lower lambda or mandel's a, or use fewer layers", err,
                "with this layer the recipe passes the limit of %d steps for each cell", MAX_STEPS);
    }
    return FELL_OK;
}

/* What the part needs beyond the place itself, or NULL. */
static const char *need_of(const fell_mapgen *m, const fell_part *part)
{
    const fell_object_kind kind = part->object->kind;
    if (kind == FELL_OBJECT_HEIGHT)
        return "needs the land around it to keep the slope rule";
    if (kind >= FELL_OBJECT_SEA)
        return "works on the whole map";
    if (!part->parent && m->images.count > 1)
        return "has a symmetry";
    if (part->algorithm == FELL_ALGO_SCRIPT && m->options.script && !m->options.script_is_pure)
        return "asks a script whose answers depend on those before";
    return fell_part_looks_around(m, part, false) ? "looks at the cells around it" : NULL;
}

fell_status fell_mapgen_set_stage(fell_mapgen *m, fell_error *err)
{
    const fell_rect *window = m->evaluator.window;
    for (const fell_part *part = m->parts; window && part < m->parts + m->part_count; part++) {
        const char *need = need_of(m, part);
        if (need)
            return fell_window_refuse(m->recipe, part->object, FELL_ATTR_ALGORITHM, need, err);
    }
    return fell_window_stage(window, m->target.grid,
                             (fell_point){m->target.width, m->target.height},
                             (fell_point){FELL_TILE_SIDE, FELL_TILE_SIDE}, &m->stage, err);
}
