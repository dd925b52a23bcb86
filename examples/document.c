/*
 * Opens a map of any format, paints a patch of terrain on it, lists the map's problems and saves
 * it. All else in the file stays as it was.
 */
#include <fellmap/check.h>
#include <fellmap/document.h>

#include <stdio.h>

static void print(void *user, const fell_error *problem)
{
    (void)user;
    if (*problem->file)
        fprintf(stderr, "%s: ", problem->file);
    fprintf(stderr, "%s: %s\n", problem->status == FELL_OK ? "warning" : "error", problem->message);
}

static fell_status paint_middle(fell_map *map, const char *terrain, fell_error *err)
{
    const fell_rect area = fell_view_playable(fell_map_view(map));
    const fell_point middle = {area.x + area.width / 2, area.y + area.height / 2};
    fell_entry_text storage;
    const fell_brush brush = {.entry = fell_entry_split(terrain, &storage)};

    fell_edit *edit;
    fell_status status = fell_edit_begin(map, "paint", &edit, err);
    if (status != FELL_OK)
        return status;
    status = fell_edit_paint(edit, &brush, middle, 1, err);
    if (status == FELL_OK)
        return fell_edit_commit(edit, err);
    fell_edit_abort(edit);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: document MAP TERRAIN\n", stderr);
        return 2;
    }
    const char *path = argv[1];
    const fell_open_options for_writing = {.access = FELL_ACCESS_WRITE};

    fell_context *ctx = NULL;
    fell_document *document = NULL;
    fell_error err;
    const bool is_done =
        fell_context_create(&(fell_context_desc){.warn = print}, &ctx, &err) == FELL_OK &&
        fell_document_open(ctx, path, &for_writing, &document, &err) == FELL_OK &&
        paint_middle(fell_document_map(document), argv[2], &err) == FELL_OK &&
        fell_document_check(ctx, document, 0, &err) == FELL_OK &&
        fell_document_save(ctx, document, path, NULL, &err) == FELL_OK;
    if (!is_done)
        print(NULL, &err);

    fell_document_destroy(document);
    fell_context_destroy(ctx);
    return !is_done;
}
