/** Puts maps where Wesnoth finds them. */
#ifndef FELL_INSTALL_H
#define FELL_INSTALL_H

#include <fellmap/document.h>

FELL_BEGIN_DECLS

typedef struct fell_install_desc {
    const fell_document *const *documents;
    size_t count;
    /** For each map, without a suffix. Default: those of the files that were opened. */
    const char *const *names;
    const char *user_folder; /**< Default: the one that the game uses. */
    const char *addon;       /**< Its folder's name. NULL puts the maps with the editor's. */
    bool force;              /**< Replaces maps that exist. A scenario that someone wrote stays. */
    /** Told each file that was written, once all are. May be NULL. */
    void (*written)(void *user, const char *path);
    void *user;
} fell_install_desc;

/** Whether it is a map of hexes inside a border of one, and no mask. */
FELL_API bool fell_document_can_install(const fell_document *document);

/**
 * Installs upgraded copies of the maps. Writes nothing if the game would refuse one of them, each
 * reason for which goes to the context, or if a file is in the way.
 */
FELL_API fell_status fell_install(const fell_context *ctx, const fell_install_desc *desc,
                                  fell_error *err);

FELL_END_DECLS

#endif
