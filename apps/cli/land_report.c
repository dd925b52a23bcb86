#include "land.h"
#include "routes.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LOSSES_FOR_PEOPLE = 20,
    LOSSES_FOR_PROGRAMS = 100000,
};

static void note_loss(void *user, fell_point tile, const char *kind)
{
    const land_report *report = user;
    if (json_array_size(report->losses) <
        (report->run->report ? LOSSES_FOR_PROGRAMS : LOSSES_FOR_PEOPLE))
        json_array_append_new(report->losses, json_pack("{s:o, s:o}", "kind", text_to_json(kind),
                                                        "tile", point_to_json(&tile)));
}

static void note_route(void *user, const fell_route *route)
{
    ((land_report *)user)->route = route_to_json(route, true);
}

land_report land_report_start(session *run, fell_order *order)
{
    order->on_loss = note_loss;
    order->on_route = note_route;
    return (land_report){run, order, .losses = json_array()};
}

static void report_outcome(const land_report *report)
{
    const fell_outcome *outcome = &report->outcome;
    json_object_update_new(
        report->run->report,
        json_pack("{s:f, s:I, s:o, s:f, s:f, s:f, s:I, s:I, s:O}", "price",
                  (double)outcome->price / FELL_MONEY, "moved", (json_int_t)outcome->moved,
                  "extent", extent_to_json(outcome->extent), "volume", outcome->cut + outcome->fill,
                  "cut", outcome->cut, "fill", outcome->fill, "placed", (json_int_t)outcome->placed,
                  "destroyed", (json_int_t)outcome->destroyed, "losses", report->losses));
    json_object_update_new(report->run->report,
                           json_pack("{s:I, s:I, s:I, s:o}", "steps", (json_int_t)outcome->steps,
                                     "flooded", (json_int_t)outcome->flooded, "dried",
                                     (json_int_t)outcome->dried, "water_extent",
                                     extent_to_json(outcome->water_extent)));
    if (report->route)
        session_report(report->run, "route", json_incref(report->route));
    if (report->order->removes_routes)
        session_report(report->run, "routes", json_integer((json_int_t)outcome->routes));
    if (land_report_is_seeded(report->order))
        session_report(report->run, "seed", json_integer((int32_t)report->order->seed));
    if (land_report_has_reaches(report->order))
        json_object_update_new(report->run->report,
                               json_pack("{s:I, s:I, s:I}", "springs", (json_int_t)outcome->springs,
                                         "rivers", (json_int_t)outcome->rivers, "lakes",
                                         (json_int_t)outcome->lakes));
}

static void print_water(const land_report *report)
{
    const fell_outcome *outcome = &report->outcome;
    const fell_rect extent = outcome->water_extent;
    if (outcome->flooded || outcome->dried)
        print("water:     %" PRIu64 " %s and %" PRIu64 " %s dry, in %d,%d,%dx%d\n",
              outcome->flooded, outcome->flooded == 1 ? "vertex floods" : "vertices flood",
              outcome->dried, outcome->dried == 1 ? "falls" : "fall", extent.x, extent.y,
              extent.width, extent.height);
    if (outcome->springs)
        print("springs:   %" PRIu64 ", which feed %" PRIu64 " vertices of river and %" PRIu64
              " of lake\n",
              outcome->springs, outcome->rivers, outcome->lakes);
    else if (report->order->tool == FELL_TOOL_RIVERS)
        puts("springs:   0, since no vertex of land has that large a catchment");
}

static void print_outcome(const land_report *report)
{
    const fell_outcome *outcome = &report->outcome;
    const fell_rect extent = outcome->extent;
    print("price:     %.15g\n", (double)outcome->price / FELL_MONEY);
    if (report->route)
        print_route(report->route);
    if (outcome->routes)
        print("routes:    %" PRIu64 " removed\n", outcome->routes);
    if (outcome->moved)
        print("volume:    %.1f m3 cut, %.1f m3 filled\nextent:    %d,%d,%dx%d, where %" PRIu64
              " %s by %" PRIu64 " step%s\n",
              outcome->cut, outcome->fill, extent.x, extent.y, extent.width, extent.height,
              outcome->moved, outcome->moved == 1 ? "vertex moves" : "vertices move",
              outcome->steps, plural(outcome->steps));
    print_water(report);
    if (outcome->placed)
        print("placed:    %" PRIu64 "\n", outcome->placed);
    if (outcome->destroyed)
        print("destroyed: %" PRIu64 "\n", outcome->destroyed);

    size_t i;
    const json_t *loss;
    json_array_foreach (report->losses, i, loss) {
        const json_t *tile = json_object_get(loss, "tile");
        print("  %s at %d,%d\n", json_string_value(json_object_get(loss, "kind")),
              (int)json_integer_value(json_array_get(tile, 0)),
              (int)json_integer_value(json_array_get(tile, 1)));
    }
    if (outcome->destroyed > i)
        print("  and %" PRIu64 " more\n", outcome->destroyed - i);
}

void land_report_finish(const land_report *report, const arguments *args, fell_status status,
                        fell_error *err)
{
    static const char *const refusals[] = {NULL, "range", "conflict", "protected", "site", "funds"};
    session *run = report->run;
    const fell_outcome *outcome = &report->outcome;
    session_clear_bar(run);
    if (status == FELL_ERROR_REFUSED)
        session_report(run, "refusal", json_string(refusals[outcome->refusal]));
    if (outcome->refusal == FELL_REFUSAL_PROTECTED)
        fell_error_hint(err, "--override-locks changes locked land too");
    if (status != FELL_OK && outcome->refusal != FELL_REFUSAL_FUNDS)
        return;

    if (!args->flags[OPTION_NO_HEIGHT_WARNING])
        fell_land_warn_of_height(run->ctx, outcome->highest);
    if (run->report)
        report_outcome(report);
    else if (status == FELL_OK)
        print_outcome(report);
    if (status == FELL_OK && land_report_has_reaches(report->order))
        tell_reaches(run, &report->reaches);
    if (args->flags[OPTION_DRY_RUN] && !run->report && status == FELL_OK)
        fputs("this was a dry run, and nothing changed\n", stderr);
}
