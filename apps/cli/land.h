/* What `land` says about an order. */
#ifndef FELL_CLI_LAND_H
#define FELL_CLI_LAND_H

#include "reaches.h"

#include <fellmap/land.h>

typedef struct land_report {
    session *run;
    const fell_order *order;
    fell_outcome outcome;
    json_t *losses; /* The first few of them. */
    json_t *route;  /* May be NULL. */
    reach_list reaches;
} land_report;

static inline bool land_report_is_seeded(const fell_order *order)
{
    return order->tool == FELL_TOOL_ERODE || order->tool == FELL_TOOL_CARVE ||
           order->tool == FELL_TOOL_QUAKE;
}

static inline bool land_report_has_reaches(const fell_order *order)
{
    return order->tool == FELL_TOOL_SPRING || order->tool == FELL_TOOL_RIVERS;
}

/* The order's `user` must then point to the report. */
land_report land_report_start(session *run, fell_order *order);
/* After a refusal, also gives `err` a hint. */
void land_report_finish(const land_report *report, const arguments *args, fell_status status,
                        fell_error *err);

static inline void land_report_release(land_report *report)
{
    json_decref(report->losses);
    json_decref(report->route);
    g_free(report->reaches.largest);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(land_report, land_report_release)

#endif
