/* Replaces terrain that a game has renamed, by its set's conventions. */
#ifndef FELL_IO_ASSETS_RENAMES_H
#define FELL_IO_ASSETS_RENAMES_H

#include <fellmap/internal/conventions.h>
#include <fellmap/map.h>

typedef struct fell_renamer {
    const fell_context *ctx; /* Gets a warning for each entry that is renamed. */
    const char *file;
    const fell_terrain_set *terrain; /* May be NULL. */
    bool deprecated;                 /* Also renames what still loads. */
    fell_entry_text storage;
} fell_renamer;

/* A fell_translate, whose `user` is a renamer. */
fell_palette_entry fell_renamer_apply(void *renamer, const fell_palette_entry *entry);

/* Whether anything in the view's palette would be renamed. */
bool fell_renamer_affects(const fell_renamer *renamer, const fell_view *view);
/* Renames throughout the map, as one undo step if there is anything to rename. */
fell_status fell_renamer_edit(fell_renamer *renamer, fell_map *map, fell_error *err);

#endif
