/* The library's errors and hints in the command's own words, which name flags and commands. */
#ifndef FELL_CLI_WORDING_H
#define FELL_CLI_WORDING_H

#include "options.h"

/* Leaves what has no wording here as it is. */
fell_error reword(const fell_error *message, const arguments *args);

#endif
