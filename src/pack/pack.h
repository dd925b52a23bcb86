/* What the files of this folder share. docs/formats.md describes the bytes. */
#ifndef FELL_PACK_PACK_H
#define FELL_PACK_PACK_H

#include "base/bytes.h"
#include "base/integer.h"

#include <fellmap/icons.h>
#include <fellmap/internal/error.h>
#include <fellmap/pack.h>

/* frame.c: the signature and the version before the contents, and the checksum after them. */
typedef enum fell_pack_kind {
    FELL_PACK_MAP,
    FELL_PACK_SET,
} fell_pack_kind;

void fell_frame_start(fell_record_packer *out, fell_pack_kind kind);
/* Gives the bytes to `packed`, or frees them if `status` or the packer has failed. */
fell_status fell_frame_finish(fell_record_packer *out, fell_status status, fell_packed *packed,
                              fell_error *err);
/* Checks the frame, and leaves `in` with the contents. */
fell_status fell_frame_open(const void *bytes, size_t size, fell_pack_kind kind,
                            fell_record_unpacker *in, fell_error *err);
/* Fails if `in` has, or with `is_done` if it has bytes left. */
fell_status fell_frame_check(const fell_record_unpacker *in, bool is_done, fell_error *err);

/* What a call refuses as its argument is here a fault of the input. */
fell_status fell_blame_packed_data(fell_status status, fell_error *err);

/* rows.c: a row of values, as its differences from a guess. `above` is all 0 for the first. */
void fell_pack_row(fell_record_packer *out, const uint16_t *above, const uint16_t *row,
                   size_t width, bool is_smooth);
void fell_unpack_row(fell_record_unpacker *in, const uint16_t *above, uint16_t *row, size_t width,
                     bool is_smooth);

/* set.c: `grids` has a bit for each grid whose sheets go along. */
fell_status fell_pack_set(fell_record_packer *out, const fell_terrain_set *set, unsigned grids,
                          fell_error *err);
/* `set` may be left for the caller to destroy, whatever the outcome. */
fell_status fell_unpack_set(const fell_context *ctx, fell_record_unpacker *in,
                            fell_terrain_set **set, fell_error *err);

/* sheet.c: both add the sheet's pixels to the `total` of its set, which has a limit. */
fell_status fell_pack_sheet(fell_record_packer *out, const fell_icon_sheet *sheet, uint64_t *total,
                            fell_error *err);
fell_status fell_unpack_sheet(fell_record_unpacker *in, fell_terrain_set *set, const char *id,
                              fell_grid grid, uint64_t *total, fell_error *err);

static inline int32_t fell_unpack_any(fell_record_unpacker *in)
{
    return fell_unpack_number(in, INT32_MIN, INT32_MAX);
}

/* Of things that take at least a byte each, so that a few bytes cannot ask for much. */
static inline size_t fell_unpack_count(fell_record_unpacker *in, int32_t max)
{
    return (size_t)fell_unpack_number(in, 0, in->left < (size_t)max ? (int32_t)in->left : max);
}

#endif
