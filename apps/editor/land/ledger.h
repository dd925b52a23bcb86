/* The running cost of a map's landscaping. It follows undo and redo, and survives a crash. */
#ifndef EDITOR_LAND_LEDGER_H
#define EDITOR_LAND_LEDGER_H

#include "map/session.h"

typedef struct cost_ledger cost_ledger;

/* The session keeps it. */
cost_ledger *ledger_new(map_session *session);
GtkWidget *ledger_label(const cost_ledger *l);
/* Gives the step that was just made its price. */
void ledger_charge(cost_ledger *l, int64_t price);

#endif
