#include "base/groups.h"

#include <fellmap/io.h>

fell_status fell_script_load(const fell_context *ctx, const char *path, fell_script **script,
                             fell_error *err)
{
    *script = NULL;
    fell_source source;
    FELL_TRY(fell_groups_read(ctx, NULL, path, FELL_MAX_SCRIPT_BYTES, &source, err));
    const fell_status status =
        fell_script_parse(ctx, source.text, source.size, source.name, script, err);
    fell_file_release(&source);
    return status;
}
