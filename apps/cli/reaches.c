#include "reaches.h"

#include "message.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    REACHES_FOR_PEOPLE = 10,
    REACHES_FOR_PROGRAMS = 10000,
};

json_t *extent_to_json(fell_rect extent)
{
    return extent.width ? json_pack("{s:i, s:i, s:i, s:i}", "x", extent.x, "y", extent.y, "width",
                                    extent.width, "height", extent.height)
                        : json_null();
}

fell_status find_reaches(session *run, const fell_view *view, const fell_rect *area,
                         reach_list *list, fell_error *err)
{
    const size_t max = run->report ? REACHES_FOR_PROGRAMS : REACHES_FOR_PEOPLE;
    list->largest = g_new(fell_reach, max);
    FELL_TRY(fell_view_reaches(run->ctx, view, area, list->largest, max, &list->count, err));
    list->listed = (size_t)MIN(list->count, max);
    return FELL_OK;
}

void tell_reaches(session *run, const reach_list *list)
{
    json_t *reaches = json_array();
    session_clear_bar(run);
    if (!run->report && list->count > 0)
        print("reaches:   %" PRIu64 " that ships can travel\n", list->count);
    for (const fell_reach *at = list->largest; at < list->largest + list->listed; at++) {
        json_array_append_new(reaches, json_pack("{s:o, s:o, s:I, s:f, s:f, s:b, s:b}", "at",
                                                 point_to_json(&at->first), "extent",
                                                 extent_to_json(at->extent), "vertices",
                                                 (json_int_t)at->vertices, "lowest",
                                                 at->lowest / 10.0, "highest", at->highest / 10.0,
                                                 "canal", at->has_canal, "sea", at->meets_sea));
        if (!run->report)
            print("  %" PRIu64 " vertices in %d,%d,%dx%d, at %.1f to %.1f m%s%s\n", at->vertices,
                  at->extent.x, at->extent.y, at->extent.width, at->extent.height,
                  at->lowest / 10.0, at->highest / 10.0, at->has_canal ? ", with a canal" : "",
                  at->meets_sea ? ", open to the sea" : "");
    }

    if (!run->report && list->count > list->listed)
        print("  and %" PRIu64 " smaller ones\n", list->count - list->listed);
    session_report(run, "reaches", reaches);
    session_report(run, "reach_count", json_integer((json_int_t)list->count));
}
