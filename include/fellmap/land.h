/**
 * Landscaping: heights, water, routes and objects, and the price of changing them.
 *
 * Land is a map of squares with heights at its vertices. Heights are in steps of 0.1 m. By the
 * slope rule, no two corners of a tile differ by more than FELL_MAX_STEP. Tile x,y has vertex x,y
 * as its northwest corner.
 */
#ifndef FELL_LAND_H
#define FELL_LAND_H

#include <fellmap/edit.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

/** The width of a tile. */
#define FELL_TILE_METERS 16
/** The greatest difference in height between the corners of a tile: 10 m. */
#define FELL_MAX_STEP 100
/** The height of the sea: 32 m. */
#define FELL_SEA_LEVEL 320
/* The limits of a fell_order. */
#define FELL_MAX_GRADE 10000
#define FELL_MAX_QUAKE_RADIUS 2048
#define FELL_MAX_STRENGTH 1000
#define FELL_MAX_TICKS 100000
/** One unit of money. Prices are integers in 1 / FELL_MONEY, so that no sum is ever rounded. */
#define FELL_MONEY 10000

/**
 * A quarter of a tile, between its diagonals. The four meet at the tile's center, whose height is
 * the mean of the corners.
 */
typedef enum fell_triangle {
    FELL_TRIANGLE_NORTH,
    FELL_TRIANGLE_EAST,
    FELL_TRIANGLE_SOUTH,
    FELL_TRIANGLE_WEST,
} fell_triangle;

/** The height and the slope of the land at one point. */
typedef struct fell_ground {
    fell_point tile;
    fell_triangle triangle;
    double meters;                  /**< The height. Sea level is at 32. */
    double east_slope, south_slope; /**< Meters of rise for each meter in that direction. */
} fell_ground;

/**
 * Interpolates the height and slope at any point. `x` and `y` are in tiles, and may have fractions.
 * Fails if the point is off the map, or the map has no heights.
 */
FELL_API fell_status fell_view_ground(const fell_view *view, double x, double y,
                                      fell_ground *ground, fell_error *err);

/**
 * The reasons why a vertex may not move, as bits of FELL_PLANE_LOCKS. Terrain with the theme
 * "bedrock" also locks its corners.
 */
typedef enum fell_lock {
    FELL_LOCK_BEDROCK = 1,
    FELL_LOCK_SHORE = 2,
    FELL_LOCK_RIVER = 4,
    FELL_LOCK_STRUCTURE = 8,
    FELL_LOCK_AUTHOR = 16,
    FELL_LOCK_LAKE = 32, /**< An imported lake and its rim, which rivers do not cut through. */
    FELL_LOCK_ANY = 255,
} fell_lock;

/**
 * The kinds of fresh water at a vertex, as the higher bits of FELL_PLANE_LOCKS. They lock nothing.
 */
typedef enum fell_fresh_water {
    FELL_WATER_RIVER = 256,
    FELL_WATER_LAKE = 512,
    FELL_WATER_NAVIGABLE = 1024,
    FELL_WATER_SPRING = 2048,
} fell_fresh_water;

/** Which land below FELL_SEA_LEVEL starts out under water. */
typedef enum fell_sea {
    FELL_SEA_ALL,
    FELL_SEA_CONNECTED, /**< What the water reaches from the map's edge. */
    FELL_SEA_NONE,      /**< None, now or after any edit. */
} fell_sea;

/**
 * Adds the sea to land that has no water yet, and locks the shore. After that, the sea spreads only
 * to land that is connected to it: along a tile's edge between two vertices below sea level, and
 * across a tile whose center is below sea level too.
 */
FELL_API fell_status fell_land_flood(const fell_context *ctx, fell_edit *edit, fell_sea sea,
                                     fell_error *err);
/** Gets the kind of sea that the land was flooded with, or FELL_SEA_NONE if it never was. */
FELL_API fell_status fell_view_sea(const fell_view *view, fell_sea *sea, fell_error *err);

/** Whether a route crosses a tile on the ground, on a bridge or in a tunnel. */
typedef enum fell_support {
    FELL_SUPPORT_GROUND,
    FELL_SUPPORT_BRIDGE,
    FELL_SUPPORT_TUNNEL,
} fell_support;

/**
 * A bridge or a tunnel on a route. It is not an object, and does not change the land or what stands
 * on it.
 */
typedef struct fell_structure {
    fell_support support;
    size_t start, length; /**< In tiles along its route, counted from 0. */
    fell_point first, last;
    /**
     * `length` + 1 heights of the route: where it enters each tile, and where it leaves the last.
     */
    const uint16_t *heights;
    int64_t price; /**< Set only in the route that fell_order.on_route receives. */
} fell_structure;

/** A road, railway track or canal. */
typedef struct fell_route {
    const char *kind;
    int32_t grade; /**< This and `follows_land` are as in fell_order. */
    bool follows_land;
    /** Its ends and bends. Between them it runs straight or diagonally. */
    const fell_point *tiles;
    size_t count;
    const fell_structure *structures; /**< In their order along it. */
    size_t structure_count;
} fell_route;

/** An iterator over the tiles of a route, for fell_route_next. Initialize it to all zeros. */
typedef struct fell_route_step {
    fell_point tile;
    fell_point previous, next; /**< At an end, the tile itself. */
    fell_support support;
    int32_t entry, exit; /**< The heights of a bridge or a tunnel, at the tile's two sides. */
    size_t count;        /**< How many tiles have been visited, including this one. */
    /** The iterator's positions in the route's `tiles` and `structures`. */
    size_t bend, structure;
} fell_route_step;

/** Advances `step` to the route's next tile. Returns false after the last. */
FELL_API bool fell_route_next(const fell_route *route, fell_route_step *step);

/**
 * The landscaping operations. Names in code font are the fields of fell_order that each one uses.
 */
typedef enum fell_tool {
    FELL_TOOL_RAISE,  /**< By `amount`, or to at least `height`. */
    FELL_TOOL_LOWER,  /**< By `amount`, or to at most `height`. */
    FELL_TOOL_LEVEL,  /**< To `height`. Default: the mean. */
    FELL_TOOL_SMOOTH, /**< To the mean of each vertex and its eight neighbors. */
    FELL_TOOL_ROUTE,  /**< A `kind` through the tiles in `points`, at `grade` from `height`. */
    FELL_TOOL_PLACE,  /**< A `kind` on tiles, or on their `triangles`. */
    FELL_TOOL_REMOVE, /**< What is on tiles, or on their `triangles`. */
    FELL_TOOL_LOCK,   /**< Sets `locks`. Default: the author's. */
    FELL_TOOL_UNLOCK, /**< Clears `locks`. Default: all. */
    FELL_TOOL_SPRING, /**< A river from the lowest corner of each tile. */
    FELL_TOOL_PLUG,   /**< Removes the springs on tiles, and their rivers. */
    FELL_TOOL_DRAIN,  /**< Removes the water from the enclosed sea at these vertices. */
    FELL_TOOL_QUAKE,  /**< Moves a disc by up to `amount`, and destroys what is on it. */
    /* These work on the whole map. */
    FELL_TOOL_RIVERS,    /**< Places springs by `catchment`, and replaces those of its last run. */
    FELL_TOOL_FILL_PITS, /**< Raises each hollow to where it would spill. */
    FELL_TOOL_ERODE,     /**< Erodes gently, as `ticks` ticks of a game would from `tick` on. */
    FELL_TOOL_CARVE,     /**< Carves valleys by stream power erosion. */
    FELL_TOOL_SCALE,     /**< Multiplies all distances from sea level by `z_scale`. */
} fell_tool;

#define FELL_NO_BREACH (-1)

/**
 * One landscaping operation for fell_land_plan: the tool, where it works and its settings. Zero
 * means the default.
 */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go at the end. */
typedef struct fell_order {
    fell_tool tool;
    const char *label; /**< Of the undo step. */
    fell_rect area;    /**< The rectangle to work in, if there are no `points`. */
    /** The tool works within `radius` of the line through these points. */
    const fell_point *points;
    size_t point_count;
    int32_t radius;

    int32_t amount; /**< In steps of 0.1 m. */
    int32_t height; /**< In steps of 0.1 m from height 0. Ignored without `has_height`. */
    bool has_height;
    bool follows_land; /**< Makes `grade` a maximum, uphill or downhill, and not an exact grade. */
    /** In filling pits, water can leave toward 8 neighbors and not only 4. */
    bool drains_diagonally;
    /**
     * What to build. A route is a "road", "track" or "canal". An object other than a "tree" must be
     * among the terrain's `buildings`.
     */
    const char *kind;
    unsigned triangles; /**< One bit for each. Default: the whole tile. */
    int32_t grade;      /**< In hundredths of a percent; positive climbs. */
    unsigned locks;     /**< Bits of fell_lock. */

    /**
     * How many vertices must drain through a point to start a river there, at least 16. Default:
     * 4096, or fewer on a small map.
     */
    uint32_t catchment;
    /**
     * How many steps deep rivers may cut through the rim of a pit: 1 to 100 (the default), or
     * FELL_NO_BREACH.
     */
    int32_t breach;
    uint32_t seed;
    uint32_t tick, ticks; /**< Default: one tick. */
    int32_t strength;     /**< Of carving, in percent. Default: 100. */

    bool overrides_locks;
    bool has_budget;
    int64_t budget; /**< With `has_budget`, the highest price allowed, in 1 / FELL_MONEY. */
    /** Gives the rates for prices, the bedrock and the allowed buildings. Default: rates of 1. */
    const fell_terrain_set *terrain;
    /** Called for each object that the order destroys. May be NULL. */
    void (*on_loss)(void *user, fell_point tile, const char *kind);
    /**
     * Called for each vertex that the sea floods. Each `wave` is one vertex farther than the last.
     * May be NULL.
     */
    void (*on_flood)(void *user, fell_point vertex, uint32_t wave);
    void *user;

    bool finds_line; /**< Searches for the cheapest route through `points`. Needs `follows_land`. */
    /** Viaducts and tunnels are built where they are cheaper, and not only where they must be. */
    bool builds_structures;
    /**
     * Called with the route that was built or refused, which is valid only during the call. May be
     * NULL.
     */
    void (*on_route)(void *user, const fell_route *route);
    /** Makes FELL_TOOL_REMOVE remove all of each route that it touches, and nothing else. */
    bool removes_routes;
    double z_scale;
} fell_order;

/** Why an order was refused. */
typedef enum fell_refusal {
    FELL_REFUSAL_NONE,
    FELL_REFUSAL_RANGE,     /**< A height would leave 0 to 65535. */
    FELL_REFUSAL_CONFLICT,  /**< The heights asked for break the slope rule. */
    FELL_REFUSAL_PROTECTED, /**< A locked vertex would move. */
    FELL_REFUSAL_SITE,      /**< A tile does not allow the object, or water cannot be drained. */
    FELL_REFUSAL_FUNDS,     /**< The price is over the budget. */
} fell_refusal;

/** What an order changes and costs, or why it was refused. */
typedef struct fell_outcome {
    fell_refusal refusal;
    fell_point refused_at; /**< The first vertex or tile at fault, in row order. */
    int64_t price;         /**< In 1 / FELL_MONEY. */
    uint64_t moved;        /**< How many vertices change their height. */
    fell_rect extent;      /**< The rectangle around those vertices. */
    double cut, fill;      /**< Cubic meters of earth dug away, and piled up. */
    int32_t highest;       /**< Of the vertices that rise. */
    uint64_t steps;        /**< The sum of all moves up and down, in 0.1 m. */
    uint64_t placed, destroyed;
    uint64_t flooded, dried; /**< Vertices that come under water, or out of it. */
    fell_rect water_extent;  /**< The rectangle around those vertices. */
    /** How many vertices of each kind the recomputed fresh water has. */
    uint64_t springs, rivers, lakes;
    uint64_t routes; /**< How many routes were removed whole. */
} fell_outcome;

/**
 * Carries out a landscaping order in a new edit, which the caller can inspect and must commit or
 * abort. The land around moves as little as the slope rule allows, and the water is updated.
 *
 * An order that cannot be carried out in full fails with FELL_ERROR_REFUSED, and `outcome` says
 * why. `outcome` may be NULL. After any failure, `edit` is set to NULL.
 */
FELL_API fell_status fell_land_plan(const fell_context *ctx, fell_map *map, const fell_order *order,
                                    fell_edit **edit, fell_outcome *outcome, fell_error *err);

/**
 * A connected stretch of water that is flat enough for ships. It consists of lakes, canals with a
 * grade of at most 0.1%, and rivers in which no stretch drops by as much as 0.1 m plus 0.1% of its
 * length.
 */
typedef struct fell_reach {
    fell_point first; /**< Its first vertex in row order. */
    fell_rect extent;
    uint64_t vertices;
    int32_t lowest, highest; /**< The heights of its surface, in steps of 0.1 m. */
    bool has_canal, meets_sea;
} fell_reach;

/**
 * Finds the navigable reaches in and near `area`, or in the whole map if that is NULL. Writes up to
 * `capacity` of them, the largest first, and sets `count` to how many there are.
 */
FELL_API fell_status fell_view_reaches(const fell_context *ctx, const fell_view *view,
                                       const fell_rect *area, fell_reach *reaches, size_t capacity,
                                       uint64_t *count, fell_error *err);

/** How to correct heights that break the slope rule. */
typedef enum fell_repair {
    FELL_REPAIR_CUT,      /**< Lowers the high side. */
    FELL_REPAIR_FILL,     /**< Raises the low side. */
    FELL_REPAIR_BALANCED, /**< Halfway between, which moves no vertex farther than needed. */
    FELL_REPAIR_NONE,     /**< Leaves them as they are, which is not fit for a world. */
} fell_repair;

/** How much a repair changed the land. */
typedef struct fell_repairs {
    uint64_t moved;   /**< Vertices. */
    int32_t farthest; /**< The largest move, in steps. */
} fell_repairs;

/**
 * Makes all heights keep the slope rule. Call it after writing directly to FELL_PLANE_HEIGHT.
 * `repairs` may be NULL.
 */
FELL_API fell_status fell_land_repair(const fell_context *ctx, fell_edit *edit, fell_repair how,
                                      fell_repairs *repairs, fell_error *err);

/** A snapshot of a map's routes, and of what the values in its FELL_PLANE_OBJECTS stand for. */
typedef struct fell_inventory fell_inventory;

/**
 * What stands on a tile: one object on the whole tile, or one on each triangle. Each text is a kind
 * such as "tree", or "" for none.
 */
typedef struct fell_objects {
    const char *whole;
    const char *triangles[4];
} fell_objects;

/**
 * Reads a view's routes and kinds of objects. Later edits do not update the result. Free it with
 * fell_inventory_destroy.
 */
FELL_API fell_status fell_inventory_create(const fell_context *ctx, const fell_view *view,
                                           fell_inventory **inventory, fell_error *err);
/** Frees an inventory. Accepts NULL. */
FELL_API void fell_inventory_destroy(fell_inventory *inventory);
/**
 * Returns the objects that a value of FELL_PLANE_OBJECTS stands for. The inventory owns the texts.
 */
FELL_API fell_objects fell_inventory_objects(const fell_inventory *inventory, uint16_t value);
/** Returns all roads, tracks and canals. The inventory owns the array. */
FELL_API const fell_route *fell_inventory_routes(const fell_inventory *inventory, size_t *count);

FELL_END_DECLS

#endif
