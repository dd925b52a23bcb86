/* Two versions of a map side by side, with what differs ringed and the rest dimmed. */
#ifndef FELL_CLI_DIFF_PICTURE_H
#define FELL_CLI_DIFF_PICTURE_H

#include "commands.h"

#include <fellmap/compare.h>

fell_status save_diff_picture(session *run, const arguments *args,
                              fell_document *const documents[2], fell_offset offset,
                              fell_render_options options, fell_error *err);

#endif
