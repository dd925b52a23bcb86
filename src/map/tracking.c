#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/tracking.h>

/* The record: whether it is mirrored, the turns, and the shift as two little-endian numbers. */
enum {
    RECORD_BYTES = 10,
    MAX_SHIFT = 1 << 24,
};

static fell_status read_motion(const fell_view *view, fell_record record, fell_motion *motion,
                               fell_error *err)
{
    fell_bytes bytes;
    *motion = (fell_motion){.grid = fell_view_grid(view)};
    FELL_TRY(fell_view_record(view, record, &bytes, err));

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

static fell_status write_motion(fell_edit *edit, fell_record record, const fell_motion *motion,
                                fell_error *err)
{
    uint8_t bytes[RECORD_BYTES] = {motion->mirrored, (uint8_t)motion->turns};
    for (size_t i = 0; i < 8; i++)
        bytes[2 + i] =
            (uint8_t)((uint32_t)(i < 4 ? motion->shift.x : motion->shift.y) >> i % 4 * 8);
    return fell_edit_set_record(edit, record, bytes, sizeof bytes, err);
}

fell_status fell_view_motion(const fell_view *view, fell_motion *motion, fell_error *err)
{
    return read_motion(view, FELL_RECORD_MOTION, motion, err);
}

fell_status fell_edit_track(fell_edit *edit, const fell_motion *motion, fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    if (fell_motion_is_identity(motion) && fell_view_has_record(view, FELL_RECORD_MOTION))
        return FELL_OK;

    fell_motion earlier;
    FELL_TRY(fell_view_motion(view, &earlier, err));
    const fell_motion total = fell_motion_then(&earlier, motion);
    return write_motion(edit, FELL_RECORD_MOTION, &total, err);
}

fell_status fell_view_past_motion(const fell_view *view, fell_motion *motion, fell_error *err)
{
    return read_motion(view, FELL_RECORD_PAST_MOTION, motion, err);
}

fell_status fell_edit_add_past_motion(fell_edit *edit, const fell_motion *motion, fell_error *err)
{
    if (fell_motion_is_identity(motion))
        return FELL_OK;

    fell_motion past;
    FELL_TRY(fell_view_past_motion(fell_edit_view(edit), &past, err));
    const bool is_shift = !motion->mirrored && !motion->turns;
    fell_motion total = fell_motion_then(&past, motion);
    total.shift = is_shift ? total.shift : past.shift;
    return fell_motion_is_identity(&total)
               ? fell_edit_set_record(edit, FELL_RECORD_PAST_MOTION, NULL, 0, err)
               : write_motion(edit, FELL_RECORD_PAST_MOTION, &total, err);
}

fell_status fell_view_origin(const fell_view *view, fell_point *origin, fell_error *err)
{
    fell_motion past;
    FELL_TRY(fell_view_past_motion(view, &past, err));

    /* It stays in the range that fell_edit_set_origin takes, so that what is saved opens again. */
    const fell_point cell = fell_from_lattice(past.grid, past.shift);
    *origin = (fell_point){cell.x % (MAX_SHIFT / 2), cell.y % (MAX_SHIFT / 2)};
    return FELL_OK;
}

fell_status fell_edit_set_origin(fell_edit *edit, fell_point origin, fell_error *err)
{
    if (origin.x <= -MAX_SHIFT / 2 || origin.x >= MAX_SHIFT / 2 || origin.y <= -MAX_SHIFT / 2 ||
        origin.y >= MAX_SHIFT / 2)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a map's origin is less than %d cells away",
                         MAX_SHIFT / 2);

    fell_motion past;
    FELL_TRY(fell_view_past_motion(fell_edit_view(edit), &past, err));
    const fell_point shift = fell_to_lattice(past.grid, origin);
    const fell_motion rest = {.grid = past.grid,
                              .shift = {shift.x - past.shift.x, shift.y - past.shift.y}};
    return fell_edit_add_past_motion(edit, &rest, err);
}
