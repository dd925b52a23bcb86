/* The tool that fills pits. Filled land keeps the slope rule by itself. */
#include "land/water/basins.h"
#include "land/water/water.h"

static fell_status fill_block(void *user, fell_block_task *task, fell_error *err)
{
    fell_filled window;
    FELL_TRY(fell_basins_read(user, task, &window, err));
    return fell_block_task_put(task, FELL_PLANE_HEIGHT, window.levels, err);
}

fell_status fell_job_fill_pits(fell_job *job, fell_error *err)
{
    fell_tiling tiling = fell_tiling_start(job->ctx, job->before, job->block_side, NULL);
    /* Filling moves the centers of tiles, so they cannot decide what is a pit. */
    fell_basins basins = {
        &tiling, job->order->drains_diagonally ? FELL_DIAGONALS_OPEN : FELL_DIAGONALS_CLOSED,
        .outlet_marks = FELL_MARKS_FRESH | FELL_LOCK_SHORE | FELL_LOCK_RIVER};
    fell_status status = fell_basins_find(&basins, err);
    if (status == FELL_OK)
        status = fell_tiling_run(
            &tiling, &(fell_block_job){fill_block, &basins, "filling", .edit = job->edit}, err);
    fell_basins_release(&basins);
    fell_scratch_release(&tiling.scratch);
    FELL_TRY(status);

    fell_obstacle obstacle;
    FELL_TRY(fell_job_settle(job, &obstacle, err));
    return obstacle.locks ? fell_job_refuse_obstacle(job, &obstacle, "to fill its pit", err)
                          : FELL_OK;
}
