/** Installing maps in Wesnoth's user folder, where the game finds them. */
#ifndef FELL_INSTALL_H
#define FELL_INSTALL_H

#include <fellmap/document.h>

FELL_BEGIN_DECLS

/** Which maps to install, and where. */
typedef struct fell_install_desc {
    const fell_document *const *documents;
    size_t count;
    /** A name for each map, without a suffix. Default: the names of their files. */
    const char *const *names;
    const char *user_folder; /**< Default: the one that the game uses. */
    /**
     * The folder name of the add-on to install in. NULL puts the maps with those of the game's
     * editor.
     */
    const char *addon;
    bool force; /**< Replaces existing maps, but never a scenario that someone wrote. */
    /** Called with the path of each file, once all are written. May be NULL. */
    void (*written)(void *user, const char *path);
    void *user;
} fell_install_desc;

/**
 * Tests whether a map has the shape that Wesnoth needs: hexes, with a border of one cell, and not a
 * mask.
 */
FELL_API bool fell_document_can_install(const fell_document *document);

/**
 * Installs copies of the maps, with their old terrain codes upgraded. Writes nothing if a file is
 * in the way, or if the game would refuse one of the maps. The context's `warn` callback gets each
 * reason for a refusal.
 */
FELL_API fell_status fell_install(const fell_context *ctx, const fell_install_desc *desc,
                                  fell_error *err);

FELL_END_DECLS

#endif
