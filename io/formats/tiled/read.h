/* Reading Tiled's maps. docs/formats.md says what becomes of them. */
#ifndef FELL_IO_FORMATS_TILED_READ_H
#define FELL_IO_FORMATS_TILED_READ_H

#include "format.h"

/* The newest "fellmap.version" that is understood. */
#define FELL_TILED_VERSION 1

fell_status fell_tmx_read(fell_reading *reading, fell_error *err);
fell_status fell_tmj_read(fell_reading *reading, fell_error *err);

bool fell_tmx_is_likely(const fell_source *source);
bool fell_tmj_is_likely(const fell_source *source);

#endif
