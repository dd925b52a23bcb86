#include "land.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/landscaping.h>

#include <stdio.h>
#include <string.h>

#define SHAPE_OPTIONS OPTION_VERTEX, OPTION_LAND_AREA, OPTION_LAND_RADIUS
#define COMMON_OPTIONS                                                        \
    OPTION_OUTPUT, OPTION_FORCE, OPTION_LOSSY, OPTION_DRY_RUN, OPTION_BUDGET, \
        OPTION_OVERRIDE_LOCKS, OPTION_NO_HEIGHT_WARNING
#define OPTIONS(...)                            \
    (const option[])                            \
    {                                           \
        COMMON_OPTIONS, __VA_ARGS__, OPTION_END \
    }

static const struct {
    const char *name;
    const option *options;
} tools[] = {
    [FELL_TOOL_RAISE] = {"raise", OPTIONS(SHAPE_OPTIONS, OPTION_BY, OPTION_TO_HEIGHT)},
    [FELL_TOOL_LOWER] = {"lower", OPTIONS(SHAPE_OPTIONS, OPTION_BY, OPTION_TO_HEIGHT)},
    [FELL_TOOL_LEVEL] = {"level", OPTIONS(SHAPE_OPTIONS, OPTION_TO_HEIGHT)},
    [FELL_TOOL_SMOOTH] = {"smooth", OPTIONS(SHAPE_OPTIONS)},
    [FELL_TOOL_ROUTE] = {"route", OPTIONS(OPTION_VERTEX, OPTION_GRADE, OPTION_MAX_GRADE,
                                          OPTION_START_HEIGHT, OPTION_FIND, OPTION_STRUCTURES)},
    [FELL_TOOL_PLACE] = {"place", OPTIONS(SHAPE_OPTIONS, OPTION_TRIANGLE)},
    [FELL_TOOL_REMOVE] = {"remove", OPTIONS(SHAPE_OPTIONS, OPTION_TRIANGLE, OPTION_WHOLE)},
    [FELL_TOOL_LOCK] = {"lock", OPTIONS(SHAPE_OPTIONS, OPTION_REASON)},
    [FELL_TOOL_UNLOCK] = {"unlock", OPTIONS(SHAPE_OPTIONS, OPTION_REASON)},
    [FELL_TOOL_SPRING] = {"spring", OPTIONS(SHAPE_OPTIONS, OPTION_PLUG)},
    [FELL_TOOL_DRAIN] = {"drain", OPTIONS(SHAPE_OPTIONS)},
    [FELL_TOOL_QUAKE] = {"quake",
                         OPTIONS(OPTION_VERTEX, OPTION_LAND_RADIUS, OPTION_BY, OPTION_NATURE_SEED)},
    [FELL_TOOL_RIVERS] = {"rivers", OPTIONS(OPTION_CATCHMENT, OPTION_BREACH)},
    [FELL_TOOL_FILL_PITS] = {"fill-pits", OPTIONS(OPTION_CONNECT)},
    [FELL_TOOL_ERODE] = {"erode", OPTIONS(OPTION_TICKS, OPTION_FIRST_TICK, OPTION_STRENGTH,
                                          OPTION_NATURE_SEED)},
    [FELL_TOOL_SCALE] = {"scale", OPTIONS(OPTION_LAND_SCALE)},
};

static bool takes(fell_tool tool, option which)
{
    const option *at = tools[tool].options;
    while (*at != OPTION_END && *at != which)
        at++;
    return *at == which;
}

static void find_tool(arguments *args, fell_order *order)
{
    const char *name = args->operands[1];
    fell_suggestion suggestion = {.word = name};
    for (fell_tool tool = 0; tool < G_N_ELEMENTS(tools); tool++) {
        if (!tools[tool].name)
            continue;
        fell_suggestion_offer(&suggestion, tools[tool].name);
        order->tool = tool;
        if (strcmp(name, tools[tool].name) == 0) {
            arguments_allow_only(args, name, tools[tool].options);
            return;
        }
    }
    arguments_refuse_operation(args, &suggestion);
}

static void read_shape(arguments *args, fell_order *order, GArray *points)
{
    for (char **at = args->values[OPTION_VERTEX]; at && *at; at++) {
        int32_t xy[2] = {0};
        option_parse_numbers(args, OPTION_VERTEX, *at, ",", xy);
        g_array_append_vals(points, &(fell_point){xy[0], xy[1]}, 1);
    }

    order->points = (const fell_point *)(void *)points->data;
    order->point_count = points->len;
    const bool has_area = option_rect(args, OPTION_LAND_AREA, &order->area);
    if (option_numbers(args, OPTION_LAND_RADIUS, "", &order->radius) &&
        (order->radius < 0 || has_area))
        arguments_refuse(args, "--radius is 0 or more, and goes with --at");
    if (order->tool == FELL_TOOL_ROUTE && points->len < 2)
        arguments_refuse(args, "give two or more waypoints, each as --at X,Y");
    else if (order->tool == FELL_TOOL_QUAKE && points->len != 1)
        arguments_refuse(args, "give the center, as one --at X,Y");
    else if (takes(order->tool, OPTION_VERTEX) && has_area == (points->len > 0))
        arguments_refuse(args, "say where, with either --at X,Y or --area X,Y,WxH");
}

static void read_kind(arguments *args, fell_order *order)
{
    const bool is_route = order->tool == FELL_TOOL_ROUTE;
    char *given = args->operand_count > 2 ? args->operands[2] : NULL;
    for (char *at = given; at && *at; at++)
        *at = g_ascii_tolower(*at);
    order->kind = given ? given : is_route ? "road" : NULL;
    if (!is_route && (order->tool == FELL_TOOL_PLACE) != (order->kind != NULL))
        arguments_refuse(args, order->kind ? "unexpected argument '%s'" : "%s",
                         order->kind ? order->kind : "say what to place, such as tree or house");
    if (!is_route)
        return;

    if (!g_strv_contains((const char *[]){"road", "track", "canal", NULL}, order->kind))
        arguments_refuse(args, "a route is a road, a track or a canal, not '%s'", order->kind);
    order->grade = fell_route_default_grade(order->kind);

    const bool is_exact = option_decimal(args, OPTION_GRADE, 2, &order->grade);
    if (option_decimal(args, OPTION_MAX_GRADE, 2, &order->grade) && (is_exact || order->grade < 0))
        arguments_refuse(args, "--max-grade is 0 or more, and does not go with --grade");
    order->follows_land = !is_exact;
    order->finds_line = args->flags[OPTION_FIND];
    order->builds_structures = args->flags[OPTION_STRUCTURES];
    if (is_exact && order->finds_line)
        arguments_refuse(args, "--find goes with --max-grade, and not with --grade");
}

static void read_erosion(arguments *args, fell_order *order)
{
    const bool has_ticks =
        option_given(args, OPTION_TICKS) || option_given(args, OPTION_FIRST_TICK);
    int32_t first = 0;
    if (option_numbers(args, OPTION_FIRST_TICK, "", &first) && first < 0)
        arguments_refuse(args, "--first-tick is 0 or more");
    order->tick = (uint32_t)first;
    order->ticks = (uint32_t)option_positive(args, OPTION_TICKS);
    order->strength = option_positive(args, OPTION_STRENGTH);
    order->tool = has_ticks ? FELL_TOOL_ERODE : FELL_TOOL_CARVE;
    if (has_ticks && order->strength > 0)
        arguments_refuse(args, "gentle erosion has ticks, and that by streams has a --strength");
}

/* This may turn the tool into one that has no name of its own. */
static void read_nature(arguments *args, fell_order *order)
{
    int32_t seed = (int32_t)(g_random_int() >> 1);
    option_numbers(args, OPTION_NATURE_SEED, "", &seed);
    order->seed = (uint32_t)seed;
    order->catchment = (uint32_t)option_positive(args, OPTION_CATCHMENT);
    if (option_decimal(args, OPTION_BREACH, 1, &order->breach)) {
        order->breach = order->breach ? order->breach : FELL_NO_BREACH;
    }

    order->drains_diagonally = option_choice(args, OPTION_CONNECT) == 1;
    if (order->tool == FELL_TOOL_QUAKE && !option_given(args, OPTION_LAND_RADIUS))
        order->radius = FELL_DEFAULT_QUAKE_RADIUS;
    if (order->tool == FELL_TOOL_QUAKE &&
        (order->radius < 1 || order->radius > FELL_MAX_QUAKE_RADIUS))
        arguments_refuse(args, "an earthquake's --radius is 1 to %d", FELL_MAX_QUAKE_RADIUS);
    if (order->tool == FELL_TOOL_QUAKE && option_decimal(args, OPTION_BY, 1, &order->amount) &&
        order->amount <= 0)
        arguments_refuse(args, "--by is above 0");
    if (order->tool == FELL_TOOL_ERODE)
        read_erosion(args, order);
    if (args->flags[OPTION_PLUG])
        order->tool = FELL_TOOL_PLUG;
}

static void read_order(arguments *args, fell_order *order, GArray *points)
{
    find_tool(args, order);
    read_shape(args, order, points);
    read_kind(args, order);
    order->has_height = option_decimal(args, OPTION_TO_HEIGHT, 1, &order->height) ||
                        option_decimal(args, OPTION_START_HEIGHT, 1, &order->height);
    if (takes(order->tool, OPTION_BY) && order->tool != FELL_TOOL_QUAKE &&
        option_decimal(args, OPTION_BY, 1, &order->amount) == order->has_height)
        arguments_refuse(args, "say how far, with either --by METERS or --to METERS");
    order->triangles = option_choices(args, OPTION_TRIANGLE);
    order->removes_routes = args->flags[OPTION_WHOLE];
    int32_t scale = 0;
    if (order->tool == FELL_TOOL_SCALE &&
        (!option_decimal(args, OPTION_LAND_SCALE, 4, &scale) || scale <= 0))
        arguments_refuse(args, "say by how much, with a --z-scale above 0");
    order->z_scale = scale / 1e4;
    order->locks = option_choices(args, OPTION_REASON);
    order->overrides_locks = args->flags[OPTION_OVERRIDE_LOCKS];
    order->has_budget = option_wide_decimal(args, OPTION_BUDGET, 4, &order->budget);
    if (order->budget < 0)
        arguments_refuse(args, "--budget is 0 or more");
    read_nature(args, order);
}

static fell_status work(session *run, const arguments *args, fell_order *order,
                        const fell_save_options *saving, fell_error *err)
{
    const bool is_dry = args->flags[OPTION_DRY_RUN];
    g_autoptr(fell_document) document = NULL;
    FELL_TRY(is_dry ? open_map(run, args, args->operands[0], &document, err)
                    : open_map_to_change(run, args, args->operands[0], &document, err));

    fell_map *map = fell_document_map(document);
    const bool is_in_place = !is_dry && !args->values[OPTION_OUTPUT];
    if (!fell_view_has_plane(fell_map_view(map), FELL_PLANE_HEIGHT) ||
        (is_in_place && !fell_format_has(fell_document_format(document), FELL_HOLDS_HISTORY))) {
        const bool has_heights = fell_view_has_plane(fell_map_view(map), FELL_PLANE_HEIGHT);
        fell_error_set(err, FELL_ERROR_INPUT,
                       has_heights ? "only a world is changed in place" : "the map has no heights");
        fell_error_set_file(err, args->operands[0]);
        fell_error_hint(err, "make a world with 'fellmap new', or convert a heightmap to a .fell");
        return FELL_ERROR_INPUT;
    }

    if (!is_dry && !is_in_place)
        FELL_TRY(check_saves(run, document, args->values[OPTION_OUTPUT], saving, err));

    g_auto(land_report) report = land_report_start(run, order);
    order->user = &report;
    order->terrain = fell_document_terrain(document);

    fell_edit *edit;
    fell_status status = fell_land_plan(run->ctx, map, order, &edit, &report.outcome, err);
    if (status == FELL_OK && land_report_has_reaches(order))
        status = find_reaches(run, fell_edit_view(edit),
                              order->tool == FELL_TOOL_SPRING ? &report.outcome.water_extent : NULL,
                              &report.reaches, err);
    if (status == FELL_OK && !is_dry)
        status = fell_edit_commit_in(run->ctx, edit, err);
    if (status == FELL_OK && !is_dry && !is_in_place)
        status = save_map(run, document, args->values[OPTION_OUTPUT], saving, err);
    land_report_finish(&report, args, status, err);
    if (status == FELL_OK && !is_dry)
        tell_if_changed(run, map);
    else if (is_dry)
        session_report(run, "changed", json_false());
    return status;
}

static int run_land(session *run, arguments *args)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(fell_point));
    g_autofree char *label = arguments_describe(args, 1);
    fell_order order = {.label = label};
    const fell_save_options saving = option_saving(args);
    read_order(args, &order, points);
    if (args->wrong)
        return EXIT_USAGE;

    /* The history keeps a seed that was drawn. */
    g_autofree char *seeded = g_strdup_printf("%s --seed %d", label, (int32_t)order.seed);
    if (land_report_is_seeded(&order) && !option_given(args, OPTION_NATURE_SEED)) {
        order.label = seeded;
        print_to(stderr, "seed: %d\n", (int32_t)order.seed);
    }

    const int code = args->values[OPTION_OUTPUT]
                         ? session_check_outputs(run, args, args->values[OPTION_OUTPUT], &saving)
                         : EXIT_DONE;
    fell_error err;
    return code != EXIT_DONE ? code
                             : session_finish(run, work(run, args, &order, &saving, &err), &err);
}

const command land_command = {
    .name = "land",
    .synopsis = "WORLD OPERATION [KIND] [OPTION]...",
    .summary = "Shape the land and water of a world, and build on it",
    .details =
        "Operations:\n"
        "  raise, lower --by METERS       or --to METERS\n"
        "  level                          to the mean, or --to METERS\n"
        "  smooth\n"
        "  route road|track|canal         through each --at; --grade or --max-grade, --height,\n"
        "                                 --find, --structures\n"
        "  place KIND, remove             tree, or a building that the terrain allows; --triangle\n"
        "  remove --whole                 the routes that are there\n"
        "  scale --z-scale FACTOR         all heights, from sea level\n"
        "  lock, unlock                   --reason\n"
        "  spring                         a river from a tile; --remove\n"
        "  rivers                         on the whole map; --catchment, --breach\n"
        "  drain                          a part of the sea that is closed in\n"
        "  fill-pits                      --connect\n"
        "  erode                          by streams, with --strength; or gently, for --ticks\n"
        "  quake                          --radius (default: 32), --by, --seed\n\n"
        "Vertices count from 0,0, and a tile has the numbers of its northwest corner. Heights "
        "count\n"
        "from 0, so the sea is at 32 m. Each command is one undo step, or is refused whole.\n\n"
        "Examples:\n"
        "  fellmap land w.fell raise --at 60,40 --radius 5 --by 25 --dry-run\n"
        "  fellmap land w.fell route track --at 10,10 --at 90,10 --at 120,40 --grade 0.5\n"
        "  fellmap land w.fell route road --at 10,200 --at 150,30 --find\n"
        "  fellmap land w.fell rivers --catchment 2000\n",
    .min_operands = 2,
    .max_operands = 3,
    .input_operands = 1,
    .options = OPTIONS(SHAPE_OPTIONS, OPTION_BY, OPTION_TO_HEIGHT, OPTION_GRADE, OPTION_MAX_GRADE,
                       OPTION_START_HEIGHT, OPTION_FIND, OPTION_STRUCTURES, OPTION_WHOLE,
                       OPTION_LAND_SCALE, OPTION_TRIANGLE, OPTION_REASON, OPTION_PLUG,
                       OPTION_CATCHMENT, OPTION_BREACH, OPTION_CONNECT, OPTION_TICKS,
                       OPTION_FIRST_TICK, OPTION_STRENGTH, OPTION_NATURE_SEED),
    .run = run_land,
};
