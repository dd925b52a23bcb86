/* The hooks that all of Wesnoth's dialects share. */
#ifndef FELL_IO_FORMATS_WESNOTH_HOOKS_H
#define FELL_IO_FORMATS_WESNOTH_HOOKS_H

#include "formats/wesnoth/map_text.h"

/* An origin's `state`. */
typedef struct fell_wesnoth_file {
    fell_map_text text;
    char **letters;
    fell_assets *assets;
    char *scenario_path;       /* That the document was opened by, or NULL. */
    fell_source scenario_text; /* Its text, unless it is to be read from the disk again. */
    /* What the WML on the disk is for, since a save may have moved it along with the map. */
    bool has_moved;
    fell_motion saved_motion;
    fell_rect saved_bounds;
    char *saved_moves; /* Takes the place of the origin's, unless it is NULL. */
} fell_wesnoth_file;

/* FELL_DIALECT_UNKNOWN for NULL, and for a format that is not Wesnoth's. */
fell_dialect fell_format_dialect(const fell_format *format);
/* Whether the text is WML rather than rows. */
bool fell_wml_is_likely(const fell_source *source);

fell_status fell_wesnoth_write(const fell_writing *writing, fell_error *err);
/* Without an output, it only warns. */
fell_status fell_wesnoth_rewrite(const fell_writing *writing, fell_error *err);
fell_status fell_wesnoth_guard(const fell_writing *writing, bool *is_settled, fell_error *err);
fell_status fell_wesnoth_list_placements(const fell_placing *placing, fell_error *err);
fell_status fell_wesnoth_move_placement(const fell_placement_move *move, fell_error *err);
fell_status fell_wesnoth_check(const fell_checking *checking, fell_error *err);
fell_status fell_wesnoth_upgrade(const fell_upgrading *upgrading, bool *is_done, fell_error *err);

#endif
