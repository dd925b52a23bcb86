/* The files that make maps show up in the game: in its editor's folder, or as an add-on. */
#ifndef FELL_IO_FORMATS_WESNOTH_INSTALL_H
#define FELL_IO_FORMATS_WESNOTH_INSTALL_H

#include "format.h"

#include <fellmap/install.h>

/* Whether a document was opened by a scenario, which is then installed with its map. */
bool fell_wesnoth_has_scenario(const fell_origin *origin);

/*
 * `maps` has the description's count, each with its context, view, options, origin and motion. The
 * description's names and user folder are set, and its documents unused.
 */
fell_status fell_wesnoth_install(const fell_context *ctx, const fell_install_desc *desc,
                                 const fell_writing *maps, fell_error *err);

#endif
