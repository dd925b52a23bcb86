/* The insides of a document, shared by the files of this folder. */
#ifndef FELL_IO_WORKSPACE_DOCUMENT_H
#define FELL_IO_WORKSPACE_DOCUMENT_H

#include "assets/assets.h"
#include "formats/table.h"

#include <fellmap/internal/document.h>
#include <fellmap/internal/level.h>
#include <fellmap/internal/picture.h>

/* What messages call a file in memory that was given no name. */
#define FELL_NAMELESS "<memory>"

struct fell_document {
    fell_origin origin; /* Without a file, it has at most a format, a path and a terrain set. */
    fell_map *map;      /* Its attachment leads back here. */
    fell_assets *assets;
    const fell_terrain_set *terrain; /* The origin's, the assets' or the parent's. May be NULL. */
    bool has_file;
    bool owns_assets;
    bool is_resolved; /* `terrain` is set. fell_map_load leaves that to a later save. */
    bool is_live;     /* Each commit is saved by itself. */

    const fell_document *ours; /* Of a merged one: the side whose file it stands for. */
    char **letters;            /* As it was opened with. */
    /* While it is read only to be converted, as in fell_reading. */
    const fell_format *output_format;
    const fell_save_options *output_options;

    /* Of a generated one. All but the marks belong to the generator. */
    const fell_document *base;
    const char *recipe;
    struct fell_materials *materials;
    GArray *marks;
    bool is_zoomed;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_document, fell_document_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_assets, fell_assets_destroy)

/* An empty document with the `shared` assets, or without them with its own. */
fell_status fell_document_start(const fell_context *ctx, fell_assets *shared,
                                const fell_assets_desc *desc, fell_document **document,
                                fell_error *err);
/* Gives a document the map, which it then owns. */
void fell_document_set_map(fell_document *document, fell_map *map);

/*
 * Finds the format of a file and reads its bytes, unless that format streams. `memory` takes the
 * place of the file, or is NULL. `match` is FELL_CONFIDENCE_CERTAIN unless the contents had to
 * decide.
 */
fell_status fell_document_load_file(const fell_context *ctx, fell_document *document,
                                    const char *path, const fell_file *memory,
                                    const fell_open_options *options, fell_confidence *match,
                                    fell_error *err);
/* Then makes the map. */
fell_status fell_document_parse(const fell_context *ctx, fell_document *document,
                                const fell_open_options *options, bool is_checked, fell_error *err);
/* Then finds its terrain set. `fallback` is as in fell_terrain_query. */
fell_status fell_document_resolve(const fell_context *ctx, fell_document *document,
                                  const char *fallback, fell_error *err);

/* Opens a file that is in memory, or else on disk, as a format or any of its dialects. It leaves
 * out finding the terrain set. */
fell_status fell_document_open_as(const fell_context *ctx, const char *path,
                                  const fell_file *memory, const fell_format *format,
                                  const fell_open_options *options, fell_document **document,
                                  fell_error *err);

/* As fell_document_open, for a map that is only to be written in this format. */
fell_status fell_document_open_for(const fell_context *ctx, const char *path,
                                   const fell_open_options *options, const fell_format *format,
                                   const fell_save_options *saving, fell_document **document,
                                   fell_error *err);

/* Fails if the save would destroy something. `document` is NULL if there is none yet. */
fell_status fell_check_replacing(const fell_document *document, const fell_writing *writing,
                                 fell_error *err);

/* As fell_document_save, for another view that was made from the document's. */
fell_status fell_document_save_view(const fell_context *ctx, const fell_document *document,
                                    const fell_view *view, const char *path,
                                    const fell_save_options *options, fell_error *err);
/* Gives a set its icon sheets, if it has any. `own` then holds a set that had to be made for that.
 */
fell_status fell_document_add_sheets(const fell_context *ctx, const fell_document *document,
                                     const fell_view *view, const fell_terrain_set **set,
                                     fell_terrain_set **own, fell_error *err);
/* If the map is to be drawn in its file's own art or in a tileset's, gives that picture and the
 * level that it lives by. Else `level` is NULL. Destroy it whatever the outcome. */
fell_status fell_document_draw_level(const fell_document *document, const fell_writing *writing,
                                     fell_level **level, fell_picture *picture, fell_error *err);
/* A copy with the sheets for one grid. */
fell_status fell_terrain_set_copy(const fell_context *ctx, const fell_terrain_set *set,
                                  fell_grid grid, fell_terrain_set **copy, fell_error *err);
/* Whether its file has steps to undo or redo. */
bool fell_document_has_history(const fell_document *document);
/* Whether `set` is the one that the view's own records hold. */
bool fell_document_records_set(const fell_document *document, const fell_view *view,
                               const fell_terrain_set *set);

#endif
