/* Converts a map between any two formats, which it tells by their extensions. */
#include <fellmap/io.h>

#include <stdio.h>

static void print(void *kind, const fell_error *problem)
{
    if (problem->line)
        fprintf(stderr, "%s:%d:%d: ", problem->file, problem->line, problem->column);
    else if (*problem->file)
        fprintf(stderr, "%s: ", problem->file);
    fprintf(stderr, "%s: %s\n", (const char *)kind, problem->message);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: convert IN OUT\n", stderr);
        return 2;
    }
    const fell_context_desc desc = {
        .runner = fell_thread_runner(0), .warn = print, .user = "warning"};
    fell_context *ctx = NULL;
    fell_map *map = NULL;
    fell_error err;
    const bool is_done = fell_context_create(&desc, &ctx, &err) == FELL_OK &&
                         fell_map_load(ctx, argv[1], NULL, &map, &err) == FELL_OK &&
                         fell_view_save(ctx, fell_map_view(map), argv[2], NULL, &err) == FELL_OK;
    if (!is_done)
        print("error", &err);
    fell_map_destroy(map);
    fell_context_destroy(ctx);
    return !is_done;
}
