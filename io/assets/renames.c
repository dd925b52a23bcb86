#include "assets/renames.h"

#include <fellmap/internal/error.h>
#include <fellmap/paint.h>

static bool find_new_name(const fell_renamer *renamer, const fell_palette_entry *entry,
                          fell_entry_text *renamed)
{
    const fell_conventions *conventions = fell_terrain_set_conventions(renamer->terrain);
    return conventions->rename &&
           conventions->rename(renamer->terrain, entry, renamer->deprecated, renamed);
}

fell_palette_entry fell_renamer_apply(void *renamer, const fell_palette_entry *entry)
{
    fell_renamer *r = renamer;
    fell_entry_text renamed;
    if (!find_new_name(r, entry, &renamed))
        return *entry;

    fell_error note;
    fell_error_set(&note, FELL_OK, "'%s' becomes '%s'", fell_entry_join(entry).text, renamed.text);
    fell_error_set_file(&note, r->file);
    fell_context_warn(r->ctx, &note);
    return fell_entry_split(renamed.text, &r->storage);
}

bool fell_renamer_affects(const fell_renamer *renamer, const fell_view *view)
{
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        fell_entry_text renamed;
        if (find_new_name(renamer, &entry, &renamed))
            return true;
    }
    return false;
}

fell_status fell_renamer_edit(fell_renamer *renamer, fell_map *map, fell_error *err)
{
    const fell_view *view = fell_map_view(map);
    if (!fell_renamer_affects(renamer, view))
        return FELL_OK;

    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, "upgrade", &edit, err));
    const fell_status status =
        fell_edit_translate(renamer->ctx, edit, fell_view_bounds(view, FELL_PLANE_TERRAIN),
                            fell_renamer_apply, renamer, err);
    if (status == FELL_OK)
        return fell_edit_commit(edit, err);
    fell_edit_abort(edit);
    return status;
}
