/* What `balance` found, as tables or as JSON. */
#ifndef FELL_CLI_BALANCE_REPORT_H
#define FELL_CLI_BALANCE_REPORT_H

#include "commands.h"

#include <fellmap/balance.h>

/* One movement type's view of the map. */
typedef struct weighing {
    char *movement; /* NULL: every cell costs 1. */
    int32_t moves;
    fell_balance survey;
} weighing;

/* There is at least one weighing, and one side. */
void balance_print(const weighing *all, size_t count, const fell_symmetry_match *likeness);
void balance_report(session *run, const weighing *all, size_t count,
                    const fell_symmetry_match *likeness);

#endif
