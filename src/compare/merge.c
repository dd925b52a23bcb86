/* Cells are matched up through their place in the base. The result has the frame of one side. */
#include "compare/land.h"
#include "map/palette.h"

#include <fellmap/internal/tracking.h>

#include <stdio.h>
#include <string.h>

typedef struct merger {
    const fell_context *ctx;
    fell_versions v;
    int frame; /* The side whose size and place the result has, */
    int other; /* and the other one. */
    int preferred;
    bool has_changed_land[FELL_MAX_VERSIONS]; /* Known only if the other side has turned its own. */
    uint64_t conflicts;
    fell_edit *edit;
} merger;

static void report(merger *m, fell_error *conflict, const fell_point *cell)
{
    conflict->has_cell = cell != NULL;
    conflict->cell_x = cell ? cell->x : 0;
    conflict->cell_y = cell ? cell->y : 0;
    m->conflicts++;
    fell_context_warn(m->ctx, conflict);
}

static bool same_frame(const fell_versions *v, int a, int b)
{
    return memcmp(&v->maps[a].bounds, &v->maps[b].bounds, sizeof(fell_rect)) == 0 &&
           memcmp(&v->offsets[a], &v->offsets[b], sizeof(fell_offset)) == 0;
}

static void choose_frame(merger *m)
{
    const fell_versions *v = &m->v;
    m->frame = same_frame(v, FELL_BASE, FELL_THEIRS) ? FELL_OURS
               : same_frame(v, FELL_BASE, FELL_OURS) ? FELL_THEIRS
                                                     : m->preferred;
    m->other = FELL_OURS + FELL_THEIRS - m->frame;
    if (same_frame(v, FELL_BASE, m->other) || same_frame(v, FELL_OURS, FELL_THEIRS))
        return;

    const fell_rect ours = fell_view_playable(v->maps[FELL_OURS].view);
    const fell_rect theirs = fell_view_playable(v->maps[FELL_THEIRS].view);
    fell_error conflict;
    fell_error_set(
        &conflict, FELL_ERROR_INPUT,
        "conflict: both sides resized the map differently, ours to %dx%d and theirs to %dx%d",
        ours.width, ours.height, theirs.width, theirs.height);
    report(m, &conflict, NULL);
}

static bool same_cells(const fell_versions *v, int a, int b)
{
    const fell_rect all = v->maps[a].bounds;
    return same_frame(v, a, b) &&
           memcmp(v->maps[a].values, v->maps[b].values,
                  (size_t)all.width * (size_t)all.height * sizeof(uint16_t)) == 0;
}

/* If so, the result is the preferred side whole: a mix of the two would be neither map. */
static bool is_turned_under_changes(merger *m)
{
    const fell_versions *v = &m->v;
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        const int other = FELL_OURS + FELL_THEIRS - side;
        if ((same_cells(v, FELL_BASE, other) && !m->has_changed_land[other]) ||
            !fell_version_is_turned(v, side) || fell_version_is_turned(v, other))
            continue;
        fell_error conflict;
        fell_error_set(
            &conflict, FELL_ERROR_INPUT,
            "conflict: %s flipped or turned the map, so the changes in %s have no place in it",
            fell_side_name(side), fell_side_name(other));
        report(m, &conflict, NULL);
        return true;
    }
    return false;
}

static int32_t value_in(const merger *m, int version, fell_point base_cell)
{
    return fell_value_at(&m->v.maps[version], fell_offset_apply(m->v.offsets[version], base_cell));
}

static fell_entry_text name_of(const merger *m, int32_t value)
{
    const fell_palette_entry entry = value == FELL_NO_CELL
                                         ? (fell_palette_entry){.terrain = "nothing"}
                                         : fell_palette_get(&m->v.palette, (size_t)value);
    return fell_entry_join(&entry);
}

/* `cell` is in the frame. */
static int32_t merge_cell(merger *m, fell_point cell)
{
    const fell_point place = fell_offset_undo(m->v.offsets[m->frame], cell);
    const int32_t values[] = {value_in(m, FELL_BASE, place), value_in(m, FELL_OURS, place),
                              value_in(m, FELL_THEIRS, place)};
    if (values[m->other] == values[FELL_BASE] || values[m->other] == FELL_NO_CELL ||
        values[FELL_OURS] == values[FELL_THEIRS])
        return values[m->frame];
    if (values[m->frame] == values[FELL_BASE])
        return values[m->other];

    fell_error conflict;
    fell_error_set(&conflict, FELL_ERROR_INPUT,
                   "conflict at %s %d,%d: it was %s; ours has %s and theirs %s",
                   fell_cell_word(m->v.maps[FELL_BASE].view), cell.x, cell.y,
                   name_of(m, values[FELL_BASE]).text, name_of(m, values[FELL_OURS]).text,
                   name_of(m, values[FELL_THEIRS]).text);
    report(m, &conflict, &cell);
    return values[m->preferred];
}

static void report_cropped_changes(merger *m)
{
    const fell_rect all = m->v.maps[FELL_BASE].bounds;
    for (fell_point at = {0, 0}; at.y < all.height; at.y++) {
        for (at.x = 0; at.x < all.width; at.x++) {
            const int32_t changed = value_in(m, m->other, at);
            if (value_in(m, m->frame, at) != FELL_NO_CELL || changed == FELL_NO_CELL ||
                changed == value_in(m, FELL_BASE, at))
                continue;
            fell_error conflict;
            fell_error_set(
                &conflict, FELL_ERROR_INPUT,
                "conflict at %s %d,%d of the base: %s has %s there, and %s crops it away",
                fell_cell_word(m->v.maps[FELL_BASE].view), at.x, at.y, fell_side_name(m->other),
                name_of(m, changed).text, fell_side_name(m->frame));
            report(m, &conflict, &at);
        }
    }
}

/* Where a version has a location, in the frame's coordinates. */
typedef struct whereabouts {
    bool exists;
    fell_point cell;
    char text[32];
} whereabouts;

static whereabouts find(const merger *m, int version, const char *name)
{
    const fell_point *cell = fell_find_location(m->v.maps[version].view, name);
    whereabouts found = {.exists = cell != NULL, .text = "nowhere"};
    if (cell) {
        found.cell = fell_offset_apply(m->v.offsets[m->frame],
                                       fell_offset_undo(m->v.offsets[version], *cell));
        snprintf(found.text, sizeof found.text, "at %d,%d", found.cell.x, found.cell.y);
    }
    return found;
}

static fell_status merge_location(merger *m, const char *name, fell_error *err)
{
    const whereabouts places[] = {find(m, FELL_BASE, name), find(m, FELL_OURS, name),
                                  find(m, FELL_THEIRS, name)};
    const bool ours_changed = strcmp(places[FELL_OURS].text, places[FELL_BASE].text) != 0;
    const bool theirs_changed = strcmp(places[FELL_THEIRS].text, places[FELL_BASE].text) != 0;
    const whereabouts *chosen = &places[!ours_changed     ? FELL_THEIRS
                                        : !theirs_changed ? FELL_OURS
                                                          : m->preferred];
    const bool cropped =
        chosen->exists && !fell_rect_has_point(m->v.maps[m->frame].bounds, chosen->cell);
    if (cropped || (ours_changed && theirs_changed &&
                    strcmp(places[FELL_OURS].text, places[FELL_THEIRS].text) != 0)) {
        fell_error conflict;
        fell_error_set(&conflict, FELL_ERROR_INPUT,
                       "conflict over location '%s': ours has it %s and theirs %s%s", name,
                       places[FELL_OURS].text, places[FELL_THEIRS].text,
                       cropped ? ", outside the resized map" : "");
        report(m, &conflict, NULL);
    }
    chosen = cropped ? &places[m->frame] : chosen;
    return fell_edit_set_location(m->edit, name, chosen->exists ? &chosen->cell : NULL, err);
}

static fell_status merge_locations(merger *m, fell_error *err)
{
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        size_t count;
        for (const fell_location *at = fell_view_locations(m->v.maps[side].view, &count); count > 0;
             count--, at++)
            if (side == FELL_OURS || !fell_find_location(m->v.maps[FELL_OURS].view, at->name))
                FELL_TRY(merge_location(m, at->name, err));
    }
    return FELL_OK;
}

static fell_status copy_locations(const merger *m, fell_error *err)
{
    size_t count;
    for (const fell_location *at = fell_view_locations(m->v.maps[m->frame].view, &count); count > 0;
         count--, at++)
        FELL_TRY(fell_edit_set_location(m->edit, at->name, &at->cell, err));
    return FELL_OK;
}

static int32_t merge_border(const merger *m)
{
    const int32_t own = fell_view_border(m->v.maps[m->frame].view);
    const bool is_changed = own != fell_view_border(m->v.maps[FELL_BASE].view);
    return is_changed ? own : fell_view_border(m->v.maps[FELL_OURS + FELL_THEIRS - m->frame].view);
}

static fell_status look_for_changed_land(merger *m, fell_error *err)
{
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        fell_difference found;
        if (!m->v.has_turned[FELL_OURS + FELL_THEIRS - side])
            continue;
        FELL_TRY(fell_view_diff(m->ctx, m->v.maps[FELL_BASE].view, m->v.maps[side].view, NULL,
                                &found, err));
        m->has_changed_land[side] = found.land || found.routes_added || found.routes_removed;
    }
    return FELL_OK;
}

static fell_status merge(merger *m, fell_map **merged, fell_error *err)
{
    FELL_TRY(look_for_changed_land(m, err));
    const bool takes_one_side = is_turned_under_changes(m);
    m->frame = m->preferred;
    if (!takes_one_side)
        choose_frame(m);
    /* A world that one side has only turned takes that side's records. */
    if (!takes_one_side && m->v.has_turned[m->other] && !m->v.has_turned[m->frame] &&
        same_frame(&m->v, FELL_OURS, FELL_THEIRS)) {
        m->frame = m->other;
        m->other = FELL_OURS + FELL_THEIRS - m->frame;
    }

    fell_terrain_copy *frame = &m->v.maps[m->frame];
    const fell_map_desc desc = {frame->grid, frame->bounds.width, frame->bounds.height,
                                merge_border(m), .fill = fell_palette_get(&m->v.palette, 0)};
    FELL_TRY(fell_map_create(m->ctx, &desc, merged, err));
    FELL_TRY(fell_edit_begin(*merged, NULL, &m->edit, err));
    for (size_t i = 0; i < m->v.palette.list.count; i++) {
        const fell_palette_entry entry = fell_palette_get(&m->v.palette, i);
        uint16_t same_as_i;
        FELL_TRY(fell_edit_intern(m->edit, &entry, &same_as_i, err));
    }

    for (fell_point at = {0, 0}; !takes_one_side && at.y < desc.height; at.y++)
        for (at.x = 0; at.x < desc.width; at.x++)
            frame->values[fell_cell_index(frame, at)] = (uint16_t)merge_cell(m, at);
    if (!takes_one_side)
        report_cropped_changes(m);
    FELL_TRY(fell_edit_write(m->edit, FELL_PLANE_TERRAIN, frame->bounds, frame->values,
                             (size_t)desc.width, err));
    FELL_TRY(takes_one_side ? copy_locations(m, err) : merge_locations(m, err));
    if (fell_view_has_plane(frame->view, FELL_PLANE_HEIGHT))
        FELL_TRY(fell_land_merge(
            m->ctx,
            &(fell_land_merging){&m->v, m->frame, m->preferred, takes_one_side, &m->conflicts},
            m->edit, err));

    fell_point origin;
    FELL_TRY(fell_view_origin(frame->view, &origin, err));
    FELL_TRY(fell_edit_set_origin(m->edit, origin, err));
    FELL_TRY(fell_edit_commit(m->edit, err));
    return fell_map_clear_history(*merged, err);
}

fell_status fell_view_merge(const fell_context *ctx, const fell_view *base, const fell_view *ours,
                            const fell_view *theirs, bool prefer_theirs, fell_map **merged,
                            uint64_t *conflicts, fell_error *err)
{
    *merged = NULL;
    *conflicts = 0;
    const bool has_heights = fell_view_has_plane(base, FELL_PLANE_HEIGHT);
    if (fell_view_has_plane(ours, FELL_PLANE_HEIGHT) != has_heights ||
        fell_view_has_plane(theirs, FELL_PLANE_HEIGHT) != has_heights)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a map with heights cannot be merged with one that has none");

    merger m = {.ctx = ctx, .preferred = prefer_theirs ? FELL_THEIRS : FELL_OURS};
    fell_status status =
        fell_versions_read(ctx, (const fell_view *[]){base, ours, theirs}, 3, &m.v, err);
    if (status == FELL_OK)
        status = merge(&m, merged, err);
    fell_versions_release(&m.v);
    *conflicts = m.conflicts;
    if (status != FELL_OK) {
        fell_map_destroy(*merged);
        *merged = NULL;
    }
    return status;
}
