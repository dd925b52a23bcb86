/* Where the cells of a level are not treated as those of other maps. */
#include "formats/tiled/draft.h"
#include "workspace/document.h"

fell_point fell_document_first_cell(const fell_document *document)
{
    const fell_tiled_file *file = fell_tiled_file_of(&document->origin);
    if (!file || !file->tiled->is_infinite || file->flat.is_transposed)
        return (fell_point){0, 0};
    return fell_cell_to_tiled(&file->flat, (fell_point){0, 0});
}

fell_status fell_document_make_symmetric(const fell_context *ctx, const fell_document *document,
                                         fell_edit *edit, const fell_symmetry *symmetry,
                                         bool is_lossy, fell_error *err)
{
    const fell_tiled_file *file = fell_tiled_file_of(&document->origin);
    const bool is_orthogonal = file && file->tiled->grid.orientation == FELL_ORTHOGONAL;
    if (!document->origin.shows_layer || (!is_orthogonal && is_lossy))
        return fell_edit_symmetry(ctx, edit, symmetry, err);
    if (!is_orthogonal) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "only in an orthogonal map can a symmetry flip the tiles that it copies");
        fell_error_set_code(err, FELL_CODE_CANNOT_MOVE);
        fell_error_advise(err, FELL_HINT_ALLOW_DROP, "allow that they stay unflipped");
        return FELL_ERROR_INPUT;
    }

    g_auto(fell_tiled_draft)
        draft = {.ctx = ctx, .view = fell_edit_view(edit), .is_lossy = is_lossy};
    FELL_TRY(fell_tiled_draft_apply(&draft, &document->origin, err));
    /* This checks the options. Its cells give way to the draft's. */
    FELL_TRY(fell_edit_symmetry(ctx, edit, symmetry, err));
    draft.view = fell_edit_view(edit);
    FELL_TRY(fell_tiled_make_symmetric(&draft, symmetry, err));
    return fell_tiled_draft_keep(&draft, &document->origin, draft.flat.layer, edit, err);
}
