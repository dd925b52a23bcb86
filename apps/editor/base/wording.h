/* The library's errors and hints in the editor's own words, which name its controls. */
#ifndef EDITOR_BASE_WORDING_H
#define EDITOR_BASE_WORDING_H

#include "base/library.h"

/* A sentence with the message and its way out. */
char *error_sentence(const fell_error *err);
/* The name of the command that is its way out, on a page that has it. May be NULL. */
const char *error_remedy(const fell_error *err);

#endif
