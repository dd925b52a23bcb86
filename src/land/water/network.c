#include "land/water/network.h"

#include "land/water/water.h"

#include <string.h>

typedef struct tracer {
    fell_river_network *network;
    fell_summing given;
    uint32_t min_flow;
    bool has_sea;
    uint32_t *rims; /* The node of each outer vertex that has one. */
} tracer;

static fell_status pour(void *user, fell_block_task task, uint32_t *flows, fell_error *err)
{
    const tracer *t = user;
    return t->given.pour(t->given.user, task, flows, err);
}

static fell_river_node node_at(const tracer *t, const fell_block_task *task, const fell_sums *sums,
                               const fell_filled *window, uint32_t at)
{
    fell_river_node node = {at,
                            .flow = sums->flows[at],
                            window->heights[at],
                            window->levels[at],
                            .way = sums->courses[at] & FELL_COURSE_WAY,
                            .is_head = true};
    const fell_point vertex = fell_block_task_point(task, at);
    if (sums->courses[at] & FELL_COURSE_OUTLET) {
        const bool is_edge = fell_is_outer(task->tiling->area, vertex);
        const bool is_true_edge = fell_is_outer(task->tiling->blocks.bounds, vertex);
        node.end = t->has_sea && node.height < FELL_SEA_LEVEL ? FELL_END_SEA : FELL_END_EDGE;
        node.level = node.end == FELL_END_SEA ? FELL_SEA_LEVEL : node.level;
        if (is_edge && !is_true_edge)
            atomic_store(&t->network->is_cut_short, true);
        return node;
    }

    const int32_t *steps = task->tiling->steps;
    const int left = (node.way + FELL_WAYS - 1) % FELL_WAYS;
    const int right = (node.way + 1) % FELL_WAYS;
    const uint16_t *here = window->heights + at;
    node.lower_side = (uint8_t)(here[steps[left]] <= here[steps[right]] ? left : right);
    node.end =
        fell_rect_has_point(task->own, fell_go(vertex, node.way)) ? FELL_END_NODE : FELL_END_GATE;
    return node;
}

/* `numbers` has the node of each vertex that has one. */
static fell_status link_nodes(const tracer *t, const fell_block_task *task, const uint32_t *numbers,
                              fell_river_node *nodes, size_t count, fell_error *err)
{
    const fell_tiling *tiling = task->tiling;
    fell_gates *gates = &t->network->gates[task->block];
    for (fell_river_node *node = nodes; node < nodes + count; node++) {
        const fell_point vertex = fell_block_task_point(task, node->at);
        if (fell_is_outer(task->own, vertex))
            t->rims[fell_rim_slot(tiling, vertex)] = (uint32_t)(node - nodes);
        if (node->end == FELL_END_NODE) {
            node->next = numbers[(ptrdiff_t)node->at + tiling->steps[node->way]];
            nodes[node->next].is_head = false;
        } else if (node->end == FELL_END_GATE) {
            if (!FELL_RESERVE(&tiling->allocator, gates, 1))
                return FELL_FAIL_MEMORY(err);
            const uint32_t slot = fell_rim_slot(tiling, fell_go(vertex, node->way));
            node->next = (uint32_t)gates->count;
            gates->items[gates->count++] =
                (fell_gate){*node, vertex, (uint32_t)task->block,
                            (uint32_t)fell_rim_block(tiling, slot), .to_node = slot};
        }
    }
    return FELL_OK;
}

static fell_status take(void *user, fell_block_task *task, const fell_sums *sums, fell_error *err)
{
    const tracer *t = user;
    size_t count = 0;
    for (size_t i = 0; i < sums->count; i++) {
        sums->order[count] = sums->order[i];
        count += sums->flows[sums->order[i]] >= t->min_flow;
    }
    if (count == 0)
        return FELL_OK;

    fell_filled window;
    FELL_TRY(fell_basins_read(&t->network->drainage.basins, task, &window, err));
    fell_river_node *nodes =
        fell_scratch_get(&t->network->scratch, task->worker, count * sizeof *nodes);
    if (!nodes)
        return FELL_FAIL_MEMORY(err);

    for (size_t i = 0; i < count; i++) {
        nodes[i] = node_at(t, task, sums, &window, sums->order[i]);
        sums->flows[sums->order[i]] = (uint32_t)i;
    }

    FELL_TRY(link_nodes(t, task, sums->flows, nodes, count, err));
    return fell_scratch_store_put(&t->network->nodes, task->block, nodes, count * sizeof *nodes,
                                  err);
}

static void forget_rivers(fell_river_network *network)
{
    const fell_tiling *tiling = &network->drainage.tiling;
    if (!network->scratch.allocator.resize)
        return;
    for (size_t i = 0; network->gates && i < tiling->count; i++)
        fell_free(&tiling->allocator, network->gates[i].items);
    FELL_FREE_ALL(&tiling->allocator, network->gates, network->requests);
    fell_scratch_release(&network->scratch);
    fell_scratch_store_close(&network->nodes);
}

fell_status fell_river_network_trace(fell_river_network *network, fell_summing summing,
                                     uint32_t min_flow, fell_error *err)
{
    const fell_tiling *tiling = &network->drainage.tiling;
    const fell_allocator *allocator = &tiling->allocator;
    forget_rivers(network);
    network->scratch = (fell_scratch){.allocator = *allocator};
    network->gates = fell_alloc_zeroed(allocator, tiling->count, sizeof *network->gates);
    network->requests = fell_alloc_zeroed(allocator, tiling->count, sizeof *network->requests);
    FELL_TRY(fell_scratch_store_open(tiling->view, tiling->count, &network->nodes, err));

    tracer t = {network, summing, min_flow, fell_has_sea(tiling->view),
                fell_alloc(allocator, fell_rim_count(tiling), sizeof *t.rims)};
    const fell_status status =
        network->gates && network->requests && t.rims
            ? fell_drainage_sum(
                  &network->drainage,
                  &(fell_summing){summing.pour ? pour : NULL, take, &t, summing.is_dense}, err)
            : FELL_FAIL_MEMORY(err);
    for (size_t block = 0; status == FELL_OK && block < tiling->count; block++)
        for (size_t i = 0; i < network->gates[block].count; i++)
            network->gates[block].items[i].to_node = t.rims[network->gates[block].items[i].to_node];
    fell_free(allocator, t.rims);
    return status;
}

void fell_river_network_release(fell_river_network *network)
{
    forget_rivers(network);
    fell_drainage_release(&network->drainage);
    *network = (fell_river_network){0};
}

fell_status fell_river_network_read(fell_river_network *network, const fell_block_task *task,
                                    fell_stretch *stretch, fell_error *err)
{
    const size_t count = network->nodes.slots[task->block].size / sizeof(fell_river_node);
    uint32_t *values = fell_scratch_get(&network->scratch, task->worker,
                                        count * (sizeof(fell_river_node) + 2 * sizeof *values));
    if (!values)
        return FELL_FAIL_MEMORY(err);

    memset(values, 0, 2 * count * sizeof *values);
    *stretch =
        (fell_stretch){network,        (fell_river_node *)(values + 2 * count), count, values,
                       values + count, .own = &network->gates[task->block]};
    FELL_TRY(fell_scratch_store_get(&network->nodes, task->block, stretch->nodes, err));

    const fell_blocks *blocks = &task->tiling->blocks;
    const fell_rect near =
        fell_rect_grown((fell_rect){(int32_t)task->block % blocks->columns,
                                    (int32_t)task->block / blocks->columns, 1, 1},
                        1, (fell_rect){0, 0, blocks->columns, blocks->rows});
    for (int32_t y = near.y; y < near.y + near.height; y++) {
        for (int32_t x = near.x; x < near.x + near.width; x++) {
            fell_gates *gates = &network->gates[y * blocks->columns + x];
            stretch->around[stretch->around_count++] = gates;
            for (size_t i = 0; i < gates->count; i++)
                if (gates->items[i].to_block == task->block)
                    stretch->nodes[gates->items[i].to_node].is_head = false;
        }
    }
    return FELL_OK;
}

void fell_gate_tell(const fell_stretch *stretch, fell_gate *gate, bool downward, uint32_t value)
{
    if (atomic_exchange(downward ? &gate->downward : &gate->upward, value) != value)
        fell_request_block(
            &stretch->network->requests[downward ? gate->to_block : gate->from_block],
            downward ? gate->from.flow : ~gate->from.flow);
}

typedef struct relaxer {
    fell_river_network *network;
    fell_sweep *sweep;
    const void *user;
} relaxer;

static fell_status relax_block(void *user, fell_block_task *task, fell_error *err)
{
    const relaxer *r = user;
    fell_stretch stretch;
    FELL_TRY(fell_river_network_read(r->network, task, &stretch, err));
    r->sweep(r->user, &stretch, task->block);
    return FELL_OK;
}

fell_status fell_river_network_relax(fell_river_network *network, fell_sweep *sweep,
                                     const void *user, fell_error *err)
{
    fell_tiling *tiling = &network->drainage.tiling;
    for (size_t i = 0; i < tiling->count; i++)
        if (network->nodes.slots[i].size > 0)
            fell_request_block(&network->requests[i], 0);
    return fell_tiling_run(tiling,
                           &(fell_block_job){relax_block, &(relaxer){network, sweep, user},
                                             "following the rivers", .requests = network->requests},
                           err);
}
