/*
 * Usage: bench-walk MAP COSTS. Writes what each cell costs on foot to COSTS, a byte each. Then
 * prints, for 4 and for 8 neighbors: the cost of the path from corner to corner, and the median
 * seconds of making a walker, of that path, of the reach of 10 points, and of the regions.
 */
#include <fellmap/document.h>
#include <fellmap/walk.h>

#include <glib.h>
#include <stdio.h>

enum {
    RUNS = 9,
    REACHES = 1000,
    MEASURES = 4,
};

static fell_error err;

static void check(fell_status status)
{
    if (status != FELL_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double lap(GTimer *timer)
{
    const double seconds = g_timer_elapsed(timer, NULL);
    g_timer_start(timer);
    return seconds;
}

static void measure(const fell_view *view, const fell_walker_desc *desc)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    g_autofree uint32_t *regions = g_new(uint32_t, (size_t)all.width * (size_t)all.height);
    g_autoptr(GTimer) timer = g_timer_new();
    double times[MEASURES][RUNS];
    int32_t cost = -1;
    for (int run = 0; run < RUNS; run++) {
        fell_walker *walker;
        const fell_path_step *steps;
        size_t count;
        lap(timer);
        check(fell_walker_create(NULL, view, desc, &walker, &err));
        times[0][run] = lap(timer);

        check(fell_walker_find_path(walker, (fell_point){0, 0},
                                    (fell_point){all.width - 1, all.height - 1}, &steps, &count,
                                    &err));
        times[1][run] = lap(timer);
        cost = count ? steps[count - 1].cost : -1;

        for (int32_t i = 0; i < REACHES; i++)
            check(fell_walker_find_reach(walker, (fell_point){i % all.width, i * 37 % all.height},
                                         10 * FELL_STEP_COST, &steps, &count, &err));
        times[2][run] = lap(timer) / REACHES;

        fell_walker_find_regions(walker, regions);
        times[3][run] = lap(timer);
        fell_walker_destroy(walker);
    }

    printf("%d", cost);
    for (int i = 0; i < MEASURES; i++) {
        qsort(times[i], RUNS, sizeof **times, compare_times);
        printf(" %g", times[i][RUNS / 2]);
    }
    putchar('\n');
}

static bool write_costs(const fell_view *view, const fell_walker_desc *desc, const char *path)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    g_autoptr(GString) costs = g_string_new(NULL);
    fell_walker *walker;
    check(fell_walker_create(NULL, view, desc, &walker, &err));
    for (fell_point at = {0, 0}; at.y < all.height; at.y++)
        for (at.x = 0; at.x < all.width; at.x++)
            g_string_append_c(costs, (char)fell_walker_cost(walker, at));
    fell_walker_destroy(walker);
    return g_file_set_contents(path, costs->str, (gssize)costs->len, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    fell_document *document;
    check(fell_document_open(NULL, argv[1], NULL, &document, &err));
    const fell_view *view = fell_map_view(fell_document_map(document));
    fell_walker_desc desc = {.terrain = fell_document_terrain(document), .movement = "foot"};

    const bool is_written = write_costs(view, &desc, argv[2]);
    for (desc.neighbors = 4; desc.neighbors <= 8; desc.neighbors += 4)
        measure(view, &desc);
    fell_document_destroy(document);
    return !is_written;
}
