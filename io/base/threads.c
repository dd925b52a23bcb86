#include <fellmap/io.h>

#include <glib.h>

typedef struct assignment {
    fell_task *task;
    void *job;
    int index;
    GThread *thread;
} assignment;

static void *carry_out(void *data)
{
    const assignment *own = data;
    own->task(own->job, own->index);
    return NULL;
}

/* A run lasts milliseconds or more, so starting threads for each costs little and keeps no state.
 */
static void run_on_threads(void *user, fell_task *task, void *job, int count)
{
    (void)user;
    assignment *all = g_new(assignment, (size_t)count);
    for (int i = 0; i < count; i++) {
        all[i] = (assignment){task, job, i, NULL};
        if (i > 0)
            all[i].thread = g_thread_try_new("fellmap", carry_out, &all[i], NULL);
    }

    for (int i = 0; i < count; i++) {
        if (all[i].thread)
            g_thread_join(all[i].thread);
        else
            task(job, i);
    }
    g_free(all);
}

fell_runner fell_thread_runner(int threads)
{
    const int wanted = threads > 0 ? threads : (int)g_get_num_processors();
    return (fell_runner){.run = run_on_threads, .workers = MIN(wanted, FELL_MAX_WORKERS)};
}
