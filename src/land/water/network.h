/*
 * The vertices that carry enough water to be rivers. They are few, so each block keeps them as a
 * list, and values can travel along rivers of any length without the blocks' planes being read
 * again.
 */
#ifndef FELL_LAND_WATER_NETWORK_H
#define FELL_LAND_WATER_NETWORK_H

#include "land/water/drainage.h"

typedef enum fell_node_end {
    FELL_END_NODE, /* It drains to another of its block. */
    FELL_END_GATE,
    FELL_END_SEA,  /* It is in the sea. */
    FELL_END_EDGE, /* Of the tiling. */
} fell_node_end;

typedef struct fell_river_node {
    uint32_t at;   /* In the window. */
    uint32_t next; /* A later node, or a gate. */
    uint32_t flow;
    uint16_t height, level;
    uint8_t end, way;
    uint8_t lower_side; /* For a diagonal way, the way to the lower of the two corners beside it. */
    bool is_head;
} fell_river_node;

/* Where a river leaves a block. */
typedef struct fell_gate {
    fell_river_node from;
    fell_point vertex; /* Of that node. */
    uint32_t from_block, to_block, to_node;
    _Atomic uint32_t downward, upward; /* What the two blocks tell each other. Both start as 0. */
} fell_gate;

typedef FELL_ARRAY(fell_gate) fell_gates;

/* All zeros is an empty one. */
typedef struct fell_river_network {
    fell_drainage drainage;
    fell_scratch_store nodes;
    fell_gates *gates; /* For each block. */
    fell_block_request *requests;
    fell_scratch scratch;
    atomic_bool
        is_cut_short; /* A river ends at an edge of the tiling that the map does not have. */
} fell_river_network;

/* Its drainage is found. `summing` has no `take`. It replaces what was traced before. */
fell_status fell_river_network_trace(fell_river_network *network, fell_summing summing,
                                     uint32_t min_flow, fell_error *err);
void fell_river_network_release(fell_river_network *network);

/* A block's nodes, each before the one that it drains to. They last until the worker's next. */
typedef struct fell_stretch {
    const fell_river_network *network;
    fell_river_node *nodes;
    size_t count;
    uint32_t *downward, *upward; /* A value for each node, starting as 0. */
    fell_gates *own;
    fell_gates *around[9]; /* Those of the block and its neighbors. */
    size_t around_count;
} fell_stretch;

fell_status fell_river_network_read(fell_river_network *network, const fell_block_task *task,
                                    fell_stretch *stretch, fell_error *err);
/* Sets one of a gate's values, and if it changes asks for the block that reads it. */
void fell_gate_tell(const fell_stretch *stretch, fell_gate *gate, bool downward, uint32_t value);

typedef void fell_sweep(const void *user, const fell_stretch *stretch, size_t block);

/* Sweeps blocks until no gate changes. From then on, one sweep gives a block its final values. */
fell_status fell_river_network_relax(fell_river_network *network, fell_sweep *sweep,
                                     const void *user, fell_error *err);

/* As fell_job_settle_rivers, on a drainage of the whole map that is still true. It releases it. */
fell_status fell_job_settle_rivers_on(fell_job *job, fell_river_network *network, fell_error *err);

/* Leaves in `upward` whether ships can travel on each node. */
void fell_sweep_ships(const void *user, const fell_stretch *stretch, size_t block);

#endif
