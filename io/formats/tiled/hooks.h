/* The hooks of the formats TMX and TMJ. */
#ifndef FELL_IO_FORMATS_TILED_HOOKS_H
#define FELL_IO_FORMATS_TILED_HOOKS_H

#include "formats/tiled/draft.h"

fell_status fell_tmx_read(fell_reading *reading, fell_error *err);
fell_status fell_tmj_read(fell_reading *reading, fell_error *err);
fell_status fell_tmx_write(const fell_writing *writing, fell_error *err);
fell_status fell_tmj_write(const fell_writing *writing, fell_error *err);

void fell_tiled_warn_of_extras(const fell_writing *writing);
fell_status fell_tiled_list_placements(const fell_placing *placing, fell_error *err);
fell_status fell_tiled_inspect(const fell_context *ctx, const fell_origin *origin, fell_error *err);
void fell_tiled_merge(fell_merging *merging);

#endif
