#include "assets/packed_set.h"

#include "assets/wesnoth/conventions.h"
#include "format.h"

#include <fellmap/pack.h>

#include <string.h>

#define MAX_BYTES ((size_t)1 << 30)

bool fell_path_is_packed_set(const char *path)
{
    return fell_path_ends_in(path, ".fset");
}

fell_status fell_packed_set_load(const fell_context *ctx, const char *path, fell_terrain_set **set,
                                 fell_error *err)
{
    fell_source source;
    *set = NULL;
    FELL_TRY(fell_file_read(ctx, path, MAX_BYTES, &source, err));
    const fell_status status = fell_terrain_set_unpack(ctx, source.text, source.size, set, err);
    fell_file_release(&source);
    if (status != FELL_OK)
        fell_error_set_file(err, path);
    /* The packed conventions lack the game's functions. */
    else if (g_strcmp0(fell_terrain_set_conventions(*set)->game, FELL_WESNOTH) == 0)
        fell_terrain_set_follow(*set, &fell_wesnoth_conventions);
    return status;
}

static fell_status check_replacing(const fell_context *ctx, const char *path,
                                   fell_replacing replacing, fell_error *err)
{
    if (replacing == FELL_REPLACE_ANY || !fell_path_has_contents(path))
        return FELL_OK;
    if (replacing == FELL_REPLACE_NONE)
        return fell_refuse_to_replace(path, err,
                                      "it exists already, and would lose all that it holds");

    g_autoptr(fell_terrain_set) old = NULL;
    return fell_packed_set_load(ctx, path, &old, NULL) == FELL_OK
               ? FELL_OK
               : fell_refuse_to_replace(
                     path, err,
                     "it is not replaced, since it cannot be read as a packed terrain set");
}

fell_status fell_terrain_set_save(const fell_context *ctx, const fell_terrain_set *set,
                                  const char *path, const fell_save_options *options,
                                  fell_error *err)
{
    const fell_save_options given = options ? *options : (fell_save_options){0};
    FELL_TRY(check_replacing(ctx, path, given.replacing, err));

    fell_output output;
    FELL_TRY(fell_output_open(&output, path, err));
    output.written = given.written;
    output.user = given.user;

    fell_packed packed;
    fell_status status = fell_terrain_set_pack(ctx, set, &packed, err);
    if (status == FELL_OK)
        status = fell_output_write(&output, packed.bytes, packed.size, err);
    fell_packed_release(&packed);
    return fell_output_close(&output, status, err);
}
