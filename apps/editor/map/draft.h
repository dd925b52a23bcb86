/*
 * A map that is being edited, with its file and its terrain. It knows no widgets, and each of these
 * may run in a job.
 */
#ifndef EDITOR_MAP_DRAFT_H
#define EDITOR_MAP_DRAFT_H

#include "base/file_watch.h"
#include "base/recovery.h"

typedef struct draft {
    recovery_origin origin;
    fell_document *document;
    fell_assets *assets;
    fell_assets *earlier_assets; /* Background work may still be drawing with their terrain. */
    char *target;  /* The file that holds the cells, which a scenario may only name. */
    fell_map *map; /* The document's. Until that is made, a new map that the draft owns. */
    char *copy;    /* The path of the working copy, if that is the map. */
    fell_error copy_failure;         /* Why there can be none. */
    const fell_terrain_set *terrain; /* May be NULL. */
    const fell_terrain_set *icons;   /* The same with its sheets, once they were asked for. */
    fell_styling icon_styling;
    fell_level *level; /* The file as the last step left it, if the map alone does not show that. */
    bool is_layer;     /* The map is one layer of that level. */
    bool lacks_tiles;  /* That level has only objects and images, so there is nothing to paint. */
    fell_level *brush_level; /* With its brushes listed, until a palette takes it. */
    bool is_wesnoth, is_mask;
    bool owns_target; /* It has been saved there, so the file holds nothing else any more. */
} draft;

/*
 * Set the origin's path or name before, and for a new map `map` or for a recovery `copy`. Close the
 * draft whatever the outcome.
 */
fell_status draft_open(const fell_context *ctx, draft *d, fell_error *err);
void draft_close(draft *d);

/* False for somebody else's level, which has tiles in place of terrain and locations. */
bool draft_has_terrain(const draft *d);
/* The layer that the map shows, if that is locked. Else NULL. */
const fell_level_layer *draft_locked_layer(const draft *d);
/* Has the level follow an edit that is about to be committed, or fails. Leaves `level` NULL if the
 * draft has none. */
fell_status draft_finish_edit(const fell_context *ctx, const draft *d, fell_edit *edit,
                              fell_level **level, fell_error *err);

/* After a save: notes how far the file has moved along with the map, for a recovery. */
void draft_note_motion(draft *d);

/* A large map gets its working copy only when it is first changed. That replaces `map`. */
bool draft_lacks_copy(const draft *d);
/* Fails only if it is canceled. */
fell_status draft_make_copy(const fell_context *ctx, draft *d, fell_error *err);
/* Makes another working copy with the same steps. Discard and free `copy` after a failure too. */
fell_status draft_duplicate_copy(const fell_context *ctx, const draft *d, char **copy,
                                 fell_error *err);

/* Whether its terrain had sheets for its grid when they were last asked for. */
bool draft_has_icons(const draft *d);
/* The set with its icon sheets, or NULL if it has none. It lasts as long as the assets. */
fell_status draft_icons(const fell_context *ctx, draft *d, const fell_terrain_set **set,
                        fell_error *err);

/* A document chooses its terrain once, so terrain that has changed on disk needs another. */
typedef struct draft_renewal {
    fell_assets *assets;
    fell_document *document;
} draft_renewal;

/* Reads the terrain and its sheets again, and leaves the draft alone. Release `renewal` whatever
 * the outcome. */
fell_status draft_prepare_renewal(const fell_context *ctx, const draft *d, draft_renewal *renewal,
                                  fell_error *err);
/* Moves the map, with its unsaved steps, into the renewal's document. Nothing may be reading it. */
void draft_renew(draft *d, draft_renewal *renewal);
void draft_renewal_release(draft_renewal *renewal);

/* What the format drops goes to the context. */
fell_status draft_save(const fell_context *ctx, const draft *d, const char *path,
                       fell_save_options options, fell_error *err);

/* What a new or an erased cell holds. */
fell_palette_entry draft_blank(const draft *d);
/* Whether it has a game's terrain, on that game's grid. */
bool has_game_terrain(const fell_document *document);
int64_t view_cells(const fell_view *view);
/* The entry of a cell, whose names last as long as the view. False off the map. */
bool view_entry_at(const fell_view *view, fell_point cell, fell_palette_entry *entry);

#endif
