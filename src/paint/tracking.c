#include "base/bytes.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/tracking.h>

/* The record: whether it is mirrored, the turns, and the shift as two little-endian numbers. */
enum {
    RECORD_BYTES = 10,
    MAX_SHIFT = 1 << 24,
};

fell_status fell_view_motion(const fell_view *view, fell_motion *motion, fell_error *err)
{
    fell_bytes bytes;
    *motion = (fell_motion){.grid = fell_view_grid(view)};
    FELL_TRY(fell_view_record(view, FELL_RECORD_MOTION, &bytes, err));

    if (bytes.size == RECORD_BYTES) {
        uint32_t shift[2] = {0};
        for (size_t i = 0; i < 8; i++)
            shift[i / 4] |= (uint32_t)bytes.data[2 + i] << i % 4 * 8;
        motion->mirrored = bytes.data[0] != 0;
        motion->turns = bytes.data[1] % fell_grid_sides(motion->grid);
        /* No real shift comes near this, and a damaged one must not overflow. */
        motion->shift = (fell_point){(int32_t)shift[0] % MAX_SHIFT, (int32_t)shift[1] % MAX_SHIFT};
    }
    fell_view_release_record(view, &bytes);
    return FELL_OK;
}

fell_status fell_edit_track(fell_edit *edit, const fell_motion *motion, fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    if (fell_motion_is_identity(motion) && fell_view_has_record(view, FELL_RECORD_MOTION))
        return FELL_OK;

    fell_motion earlier;
    FELL_TRY(fell_view_motion(view, &earlier, err));
    const fell_motion total = fell_motion_then(&earlier, motion);

    uint8_t record[RECORD_BYTES] = {total.mirrored, (uint8_t)total.turns};
    for (size_t i = 0; i < 8; i++)
        record[2 + i] = (uint8_t)((uint32_t)(i < 4 ? total.shift.x : total.shift.y) >> i % 4 * 8);
    return fell_edit_set_record(edit, FELL_RECORD_MOTION, record, sizeof record, err);
}

fell_status fell_view_shift(const fell_view *view, fell_point *shift, fell_error *err)
{
    fell_bytes bytes;
    FELL_TRY(fell_view_record(view, FELL_RECORD_SHIFT, &bytes, err));
    fell_record_unpacker from = {bytes.data, bytes.size, false};
    shift->x = fell_unpack_number(&from, -MAX_SHIFT, MAX_SHIFT);
    shift->y = fell_unpack_number(&from, -MAX_SHIFT, MAX_SHIFT);
    *shift = from.failed ? (fell_point){0, 0} : *shift;
    fell_view_release_record(view, &bytes);
    return FELL_OK;
}

fell_status fell_edit_add_shift(fell_edit *edit, fell_point by, fell_error *err)
{
    fell_point shift;
    FELL_TRY(fell_view_shift(fell_edit_view(edit), &shift, err));
    shift = (fell_point){(shift.x + by.x) % MAX_SHIFT, (shift.y + by.y) % MAX_SHIFT};

    uint8_t record[8];
    for (size_t i = 0; i < sizeof record; i++)
        record[i] = (uint8_t)((uint32_t)(i < 4 ? shift.x : shift.y) >> i % 4 * 8);
    return fell_edit_set_record(edit, FELL_RECORD_SHIFT, record,
                                shift.x || shift.y ? sizeof record : 0, err);
}
