/* What a plan comes to, in words and as a profile. */
#ifndef EDITOR_LAND_REPORT_H
#define EDITOR_LAND_REPORT_H

#include "land/plan.h"
#include "map/session.h"

typedef struct report report;

/* The session keeps it. */
report *report_new(map_session *session);
GtkWidget *report_card(const report *r);

void report_show(report *r, plan *p);
void report_explain(report *r, const char *title, const char *text);

#endif
