/* What `info` says about heights and about a world's file. */
#include "info.h"
#include "message.h"
#include "reaches.h"
#include "routes.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/history.h>
#include <fellmap/internal/work.h>
#include <fellmap/land.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct counter {
    const fell_view *view;
    fell_plane plane;
    fell_blocks blocks;
    uint64_t *counts; /* For each worker. */
} counter;

/* With room to spare, so that no two workers write to one cache line. */
static size_t kinds_in(const fell_view *view, fell_plane plane)
{
    return plane == FELL_PLANE_TERRAIN ? fell_view_palette_size(view) + 8 : VALUE_COUNT;
}

static fell_status count_block(void *user, uint64_t item, int worker, fell_error *err)
{
    const counter *c = user;
    const fell_rect area = fell_block_at(&c->blocks, (size_t)item);
    const size_t size = (size_t)area.width * (size_t)area.height;
    uint64_t *counts = c->counts + (size_t)worker * kinds_in(c->view, c->plane);
    uint16_t value;
    if (fell_view_is_uniform(c->view, c->plane, area, &value)) {
        counts[value] += size;
        return FELL_OK;
    }

    g_autofree uint16_t *values = g_new(uint16_t, size);
    FELL_TRY(fell_view_read(c->view, c->plane, area, values, (size_t)area.width, err));
    for (size_t i = 0; i < size; i++)
        counts[values[i]]++;
    return FELL_OK;
}

fell_status count_values(const fell_context *ctx, const fell_view *view, fell_plane plane,
                         uint64_t **counts, fell_error *err)
{
    const size_t kinds = kinds_in(view, plane);
    const size_t total = (size_t)fell_context_workers(ctx) * kinds;
    counter c = {view, plane, fell_view_blocks(view, plane, FELL_CHUNK_SIDE, NULL),
                 *counts = g_new0(uint64_t, total)};
    FELL_TRY(fell_work_run(ctx,
                           &(fell_work){count_block, &c,
                                        (uint64_t)c.blocks.columns * (uint64_t)c.blocks.rows,
                                        "counting"},
                           err));
    for (size_t i = kinds; i < total; i++)
        if (c.counts[i])
            c.counts[i % kinds] += c.counts[i];
    return FELL_OK;
}

static fell_status tell_heights(session *run, const fell_view *view, fell_error *err)
{
    g_autofree uint64_t *heights = NULL;
    g_autofree uint64_t *waters = NULL;
    FELL_TRY(count_values(run->ctx, view, FELL_PLANE_HEIGHT, &heights, err));
    FELL_TRY(count_values(run->ctx, view, FELL_PLANE_WATER, &waters, err));

    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_HEIGHT);
    const uint64_t vertices = (uint64_t)bounds.width * (uint64_t)bounds.height;
    double lowest = INFINITY;
    double highest = 0;
    double mean = 0;
    for (int i = 0; i < VALUE_COUNT; i++) {
        lowest = heights[i] ? MIN(lowest, i / 10.0) : lowest;
        highest = heights[i] ? i / 10.0 : highest;
        mean += i / 10.0 * (double)heights[i] / (double)vertices;
    }

    session_clear_bar(run);
    session_report(run, "heights",
                   json_pack("{s:i, s:i, s:f, s:f, s:f, s:I}", "width", bounds.width, "height",
                             bounds.height, "lowest", lowest, "highest", highest, "mean",
                             round(mean * 100) / 100, "wet", (json_int_t)(vertices - waters[0])));
    if (!run->report)
        print("heights: %dx%d vertices, from %.1f to %.1f m, %.1f m in the mean; %" PRIu64
              " are wet\n",
              bounds.width, bounds.height, lowest, highest, mean, vertices - waters[0]);
    return FELL_OK;
}

/* All else can be told without GDAL. */
static fell_status excuse_gdal(const session *run, fell_status status, fell_error *err)
{
    if (status == FELL_OK || err->code != FELL_CODE_NEEDS_GDAL)
        return status;
    fell_error_set(err, FELL_OK, "without GDAL, its place on Earth cannot be told");
    fell_context_warn(run->ctx, err);
    return FELL_OK;
}

static fell_status tell_place(session *run, const fell_view *view, fell_error *err)
{
    fell_earth_extent place;
    FELL_TRY(excuse_gdal(run, fell_view_earth_extent(view, &place, err), err));
    if (!place.is_known)
        return FELL_OK;

    const fell_box box = place.box;
    session_report(run, "earth",
                   json_pack("{s:f, s:f, s:f, s:f, s:o, s:f}", "west", box.west, "south", box.south,
                             "east", box.east, "north", box.north, "system",
                             text_to_json(place.system), "z_scale", place.z_scale));
    if (run->report)
        return FELL_OK;

    print("earth:   longitude %.4f to %.4f, latitude %.4f to %.4f, in %s", box.west, box.east,
          box.south, box.north, place.system);
    if (place.z_scale != 1)
        print("; its heights are scaled by %.3g", place.z_scale);
    putchar('\n');
    return FELL_OK;
}

static fell_status tell_degrees(session *run, const fell_view *view, double x, double y,
                                fell_error *err)
{
    double longitude;
    double latitude;
    FELL_TRY(excuse_gdal(run, fell_view_degrees(view, x, y, &longitude, &latitude, err), err));
    if (isnan(longitude))
        return FELL_OK;

    session_report(run, "earth",
                   json_pack("{s:f, s:f}", "longitude", longitude, "latitude", latitude));
    if (!run->report)
        print("earth:   longitude %.5f, latitude %.5f\n", longitude, latitude);
    return FELL_OK;
}

static void tell_routes(session *run, const fell_inventory *inventory)
{
    size_t count;
    json_t *routes = json_array();
    for (const fell_route *route = fell_inventory_routes(inventory, &count); count > 0;
         count--, route++) {
        json_t *described = route_to_json(route, false);
        if (!run->report)
            print_route(described);
        json_array_append_new(routes, described);
    }
    session_report(run, "routes", routes);
}

static void add_to(json_t *sums, const char *kind, uint64_t count)
{
    if (*kind && count)
        json_object_set_new(
            sums, kind,
            json_integer(json_integer_value(json_object_get(sums, kind)) + (json_int_t)count));
}

static fell_status tell_objects(session *run, const fell_view *view,
                                const fell_inventory *inventory, fell_error *err)
{
    g_autofree uint64_t *counts = NULL;
    FELL_TRY(count_values(run->ctx, view, FELL_PLANE_OBJECTS, &counts, err));
    json_t *sums = json_object();
    for (int value = 1; value < VALUE_COUNT; value++) {
        const fell_objects objects = fell_inventory_objects(inventory, (uint16_t)value);
        for (size_t i = 0; i < 5; i++)
            add_to(sums, i ? objects.triangles[i - 1] : objects.whole, counts[value]);
    }

    const char *kind;
    const json_t *sum;
    session_clear_bar(run);
    json_object_foreach (run->report ? NULL : sums, kind, sum)
        print("objects: %" JSON_INTEGER_FORMAT " %s\n", json_integer_value(sum), kind);
    session_report(run, "objects", sums);
    return FELL_OK;
}

static fell_status tell_storage(session *run, const fell_map *map, fell_error *err)
{
    static const char *const names[] = {"terrain",   "objects", "height",
                                        "earthwork", "water",   "locks"};
    json_t *sizes = json_object();
    fell_status status = FELL_OK;
    for (fell_plane plane = 0; plane < G_N_ELEMENTS(names) && status == FELL_OK; plane++) {
        uint64_t bytes = 0;
        status = fell_world_plane_bytes(map, plane, &bytes, err);
        json_object_set_new(sizes, names[plane], json_integer((json_int_t)bytes));
        if (bytes && !run->report)
            print("stored:  %" PRIu64 " bytes of %s\n", bytes, names[plane]);
    }
    session_report(run, "stored", sizes);
    return status;
}

fell_status tell_land(session *run, const fell_document *document, fell_error *err)
{
    const fell_view *view = fell_map_view(fell_document_map(document));
    if (fell_view_has_plane(view, FELL_PLANE_HEIGHT)) {
        g_autoptr(fell_inventory) inventory = NULL;
        FELL_TRY(tell_heights(run, view, err));
        FELL_TRY(tell_place(run, view, err));
        FELL_TRY(fell_inventory_create(run->ctx, view, &inventory, err));
        FELL_TRY(tell_objects(run, view, inventory, err));
        tell_routes(run, inventory);
        reach_list reaches = {0};
        const fell_status status = find_reaches(run, view, NULL, &reaches, err);
        if (status == FELL_OK)
            tell_reaches(run, &reaches);
        g_free(reaches.largest);
        FELL_TRY(status);
    }

    return fell_format_has(fell_document_format(document), FELL_HOLDS_HISTORY)
               ? tell_storage(run, fell_document_map(document), err)
               : FELL_OK;
}

static fell_status tell_vertex(session *run, const fell_view *view, fell_point vertex,
                               fell_error *err)
{
    static const char *const names[] = {"bedrock", "shore",       "river", "structure", "author",
                                        "lake",    [8] = "river", "lake",  "navigable", "spring"};
    uint16_t values[FELL_PLANE_LOCKS + 1];
    for (fell_plane plane = FELL_PLANE_HEIGHT; plane <= FELL_PLANE_LOCKS; plane++)
        FELL_TRY(fell_view_read(view, plane, (fell_rect){vertex.x, vertex.y, 1, 1}, &values[plane],
                                1, err));

    const double original =
        (uint16_t)(values[FELL_PLANE_HEIGHT] - values[FELL_PLANE_EARTHWORK]) / 10.0;
    if (!run->report)
        print("vertex:  %d,%d, first at %.1f m\n", vertex.x, vertex.y, original);
    if (!run->report && values[FELL_PLANE_WATER])
        print("water:   up to %.1f m\n", values[FELL_PLANE_WATER] / 10.0);

    json_t *lists[] = {json_array(), json_array()};
    for (size_t bit = 0; bit < G_N_ELEMENTS(names); bit++) {
        if (!names[bit] || !(values[FELL_PLANE_LOCKS] >> bit & 1))
            continue;
        json_array_append_new(lists[bit / 8], json_string(names[bit]));
        if (!run->report)
            print("%s %s\n", bit < 8 ? "lock:   " : "water:  ", names[bit]);
    }

    session_report(run, "vertex",
                   json_pack("{s:o, s:f, s:f, s:o, s:o}", "at", point_to_json(&vertex), "original",
                             original, "water", values[FELL_PLANE_WATER] / 10.0, "locks", lists[0],
                             "traits", lists[1]));
    return FELL_OK;
}

fell_status tell_point(session *run, const fell_view *view, double x, double y, fell_error *err)
{
    static const char *const triangles[] = {"north", "east", "south", "west"};
    fell_ground ground;
    uint16_t value;
    g_autoptr(fell_inventory) inventory = NULL;
    FELL_TRY(fell_view_ground(view, x, y, &ground, err));
    FELL_TRY(fell_inventory_create(run->ctx, view, &inventory, err));
    FELL_TRY(fell_view_read(view, FELL_PLANE_OBJECTS,
                            (fell_rect){ground.tile.x, ground.tile.y, 1, 1}, &value, 1, err));

    const fell_objects objects = fell_inventory_objects(inventory, value);
    const char *object = *objects.whole ? objects.whole : objects.triangles[ground.triangle];
    const double slope = 100 * hypot(ground.east_slope, ground.south_slope);
    session_report(run, "point",
                   json_pack("{s:f, s:f, s:f, s:f, s:o, s:s, s:o*}", "meters", ground.meters,
                             "slope", slope, "east_slope", 100 * ground.east_slope, "south_slope",
                             100 * ground.south_slope, "tile", point_to_json(&ground.tile),
                             "triangle", triangles[ground.triangle], "object",
                             *object ? text_to_json(object) : NULL));
    if (!run->report)
        print("height:  %.6g m\nslope:   %.4g%%; up %.4g%% to the east and %.4g%% to the "
              "south\ntile:    %d,%d, %s triangle%s%s\n",
              ground.meters, slope, 100 * ground.east_slope, 100 * ground.south_slope,
              ground.tile.x, ground.tile.y, triangles[ground.triangle], *object ? ", with a " : "",
              object);
    FELL_TRY(tell_degrees(run, view, x, y, err));
    return tell_vertex(run, view, (fell_point){(int32_t)lround(x), (int32_t)lround(y)}, err);
}
