/** Wesnoth's mask rules, and its user's folder and preferences. */
#ifndef FELL_INTERNAL_WESNOTH_H
#define FELL_INTERNAL_WESNOTH_H

#include <fellmap/assets.h>
#include <fellmap/paint.h>

/** Mask rules, with all that they point to. */
typedef struct fell_rules fell_rules;

/** Each text is the keys of a [rule], joined by ';', or the path of a .cfg with [rule] tags. */
FELL_API fell_status fell_rules_parse(const fell_context *ctx, const char *const *texts,
                                      fell_rules **rules, fell_error *err);
FELL_API const fell_mask_rule *fell_rules_list(const fell_rules *rules, size_t *count);
FELL_API void fell_rules_destroy(fell_rules *rules);

/**
 * The codes that a preferences file lists as encountered. Those of `additions` that are new are
 * written to it. Free `codes` with g_strfreev.
 */
FELL_API fell_status fell_encountered(const fell_context *ctx, const char *path,
                                      const char *const *additions, char ***codes, fell_error *err);

/** The game's folder for the user's own files. Free it with g_free. NULL if there is none. */
FELL_API char *fell_assets_user_folder(const fell_assets *assets);
/** The same for its file of preferences, which may not exist yet. */
FELL_API char *fell_assets_preferences(const fell_assets *assets);

#endif
