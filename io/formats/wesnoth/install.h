/* The files that make maps show up in the game: in its editor's folder, or as an add-on. */
#ifndef FELL_IO_FORMATS_WESNOTH_INSTALL_H
#define FELL_IO_FORMATS_WESNOTH_INSTALL_H

#include <fellmap/install.h>

/* `maps` has the description's count. Its names and user folder are set, and its documents unused.
 */
fell_status fell_wesnoth_install(const fell_context *ctx, const fell_install_desc *desc,
                                 const fell_view *const *maps, fell_error *err);

#endif
