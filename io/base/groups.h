/*
 * Folders and packed groups alike. A path may lead into a packed file, as in
 * "Worlds.ocf/Chine.ocs/Map.c", and names in there count in any letter case.
 */
#ifndef FELL_IO_BASE_GROUPS_H
#define FELL_IO_BASE_GROUPS_H

#include "base/file.h"

/* Keeps the packed files that it has read. Threads may share it. */
typedef struct fell_groups fell_groups;

/* Gives another reference to `shared`, or for NULL a new one. */
fell_groups *fell_groups_take(fell_groups *shared);
/* A new one that also keeps the files which no map needs, such as sounds and models. */
fell_groups *fell_groups_create_whole(void);
void fell_groups_drop(fell_groups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_groups, fell_groups_drop)
/* Forgets the packed files that have changed since. */
void fell_groups_refresh(fell_groups *groups);

/* The paths of a group's entries: by name in a folder, and else as stored. Do not change them. */
fell_status fell_groups_list(const fell_context *ctx, fell_groups *groups, const char *path,
                             GPtrArray **paths, fell_error *err);
/* The path in a listing that has this name in any letter case, or NULL. `paths` may be NULL. */
const char *fell_listing_find(const GPtrArray *paths, const char *name);

/* As fell_file_read. `groups` may be NULL. */
fell_status fell_groups_read(const fell_context *ctx, fell_groups *groups, const char *path,
                             size_t limit, fell_source *source, fell_error *err);

/* Whether it is named like a group of either engine, such as "a.ocs" or "b.c4f/". */
bool fell_path_is_group(const char *path);
/* The same for one kind: 's' for a scenario, 'f' for a folder of them, 'd' or 'g'. */
bool fell_path_is_group_of(const char *path, char kind);

#endif
