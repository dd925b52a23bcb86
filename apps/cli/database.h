/* The operations of `terrain` that change a database. */
#ifndef FELL_CLI_DATABASE_H
#define FELL_CLI_DATABASE_H

#include "commands.h"

/* Returns an exit code, or -1 if the first operand is none of them. */
int run_database_operation(session *run, arguments *args);
void offer_database_operations(fell_suggestion *suggestion);

#endif
