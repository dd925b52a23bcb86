/**
 * Land: a square map with heights at its vertices. Heights count steps of 0.1 m, and no two corners
 * of a tile differ by more than FELL_MAX_STEP. Tile x,y has vertex x,y as its north-west corner.
 */
#ifndef FELL_LAND_H
#define FELL_LAND_H

#include <fellmap/edit.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

#define FELL_TILE_METERS 16
#define FELL_MAX_STEP 100
#define FELL_SEA_LEVEL 320
/* The limits of a fell_order. */
#define FELL_MAX_GRADE 10000
#define FELL_MAX_QUAKE_RADIUS 2048
#define FELL_MAX_STRENGTH 1000
#define FELL_MAX_TICKS 100000
/** Prices count this many to one unit of money, so that no sum is ever rounded. */
#define FELL_MONEY 10000

/** The diagonals cut a tile in four. Its center is the mean of its corners. */
typedef enum fell_triangle {
    FELL_TRIANGLE_NORTH,
    FELL_TRIANGLE_EAST,
    FELL_TRIANGLE_SOUTH,
    FELL_TRIANGLE_WEST,
} fell_triangle;

typedef struct fell_ground {
    fell_point tile;
    fell_triangle triangle;
    double meters;
    double east_slope, south_slope; /**< Meters up for each meter that way. */
} fell_ground;

/** The surface at any point; `x` and `y` count tiles. */
FELL_API fell_status fell_view_ground(const fell_view *view, double x, double y,
                                      fell_ground *ground, fell_error *err);

/** The bits of FELL_PLANE_LOCKS. Terrain with the theme "bedrock" also locks its corners. */
typedef enum fell_lock {
    FELL_LOCK_BEDROCK = 1,
    FELL_LOCK_SHORE = 2,
    FELL_LOCK_RIVER = 4,
    FELL_LOCK_STRUCTURE = 8,
    FELL_LOCK_AUTHOR = 16,
    FELL_LOCK_LAKE = 32, /**< An imported lake and its rim, which rivers do not cut through. */
    FELL_LOCK_ANY = 255,
} fell_lock;

/** The higher bits of that plane lock nothing, and say what fresh water is there. */
typedef enum fell_fresh_water {
    FELL_WATER_RIVER = 256,
    FELL_WATER_LAKE = 512,
    FELL_WATER_NAVIGABLE = 1024,
    FELL_WATER_SPRING = 2048,
} fell_fresh_water;

/** Which land below FELL_SEA_LEVEL starts out wet. */
typedef enum fell_sea {
    FELL_SEA_ALL,
    FELL_SEA_CONNECTED, /**< What the water reaches from the map's edge. */
    FELL_SEA_NONE,      /**< None, now or after any edit. */
} fell_sea;

/**
 * Gives land that has no water yet its sea, and locks the shore. From then on the
 * sea spreads only by connection: along a tile's edge between two vertices below its level, and
 * across a tile whose center is below it too.
 */
FELL_API fell_status fell_land_flood(const fell_context *ctx, fell_edit *edit, fell_sea sea,
                                     fell_error *err);
/** The sea that the land was given. */
FELL_API fell_status fell_view_sea(const fell_view *view, fell_sea *sea, fell_error *err);

/** What carries a route on a tile. */
typedef enum fell_support {
    FELL_SUPPORT_GROUND,
    FELL_SUPPORT_BRIDGE,
    FELL_SUPPORT_TUNNEL,
} fell_support;

/** A bridge or a tunnel. It is no object, and leaves the land and what is on it as they are. */
typedef struct fell_structure {
    fell_support support;
    size_t start, length; /**< It counts the tiles along its route, from 0. */
    fell_point first, last;
    /** `length` + 1 heights of the way: where it enters each tile, and where it leaves the last. */
    const uint16_t *heights;
    int64_t price; /**< Known only to fell_order.on_route. */
} fell_structure;

typedef struct fell_route {
    const char *kind;
    int32_t grade;
    bool follows_land;
    /** Its ends and bends. Between them it runs straight or diagonally. */
    const fell_point *tiles;
    size_t count;
    const fell_structure *structures; /**< In their order along it. */
    size_t structure_count;
} fell_route;

/** One tile on a walk along a route. Start with all zeros. */
typedef struct fell_route_step {
    fell_point tile;
    fell_point previous, next; /**< At an end, the tile itself. */
    fell_support support;
    int32_t entry, exit; /**< The heights of a bridge or a tunnel, at the tile's two sides. */
    size_t count;        /**< Of the tiles so far, with this one. */
    size_t bend,
        structure; /**< The next of the route's `tiles` and `structures` to be left behind. */
} fell_route_step;

/** Goes to the route's next tile. False if there is none. */
FELL_API bool fell_route_next(const fell_route *route, fell_route_step *step);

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
    FELL_TOOL_DRAIN,  /**< Pumps dry the enclosed sea that is at these vertices. */
    FELL_TOOL_QUAKE,  /**< Moves a disc by up to `amount`, and destroys what is on it. */
    /* These work on the whole map. */
    FELL_TOOL_RIVERS,    /**< Springs by `catchment`, in place of those that it placed before. */
    FELL_TOOL_FILL_PITS, /**< Raises each hollow to where it would spill. */
    FELL_TOOL_ERODE,     /**< Gently, as in `ticks` of a game from `tick` on. */
    FELL_TOOL_CARVE,     /**< Valleys, by the power of the streams. */
    FELL_TOOL_SCALE,     /**< Multiplies all distances from sea level by `z_scale`. */
} fell_tool;

#define FELL_NO_BREACH (-1)

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go at the end. */
typedef struct fell_order {
    fell_tool tool;
    const char *label; /**< Of the undo step. */
    /** Where: within `radius` of the line through `points`, or without points in `area`. */
    fell_rect area;
    const fell_point *points;
    size_t point_count;
    int32_t radius;

    int32_t amount; /**< In steps of 0.1 m. */
    int32_t height; /**< In steps from height 0. It counts only with `has_height`. */
    bool has_height;
    bool follows_land;      /**< `grade` is the greatest either way, not the exact one. */
    bool drains_diagonally; /**< A pit with only a diagonal way out is none. */
    /** "road", "track" or "canal" for a route. Only a "tree" needs no leave from the terrain. */
    const char *kind;
    unsigned triangles; /**< One bit for each. Default: the whole tile. */
    int32_t grade;      /**< In hundredths of a percent; positive climbs. */
    unsigned locks;     /**< Bits of fell_lock. */

    /** The vertices that drain to a spring, at least 16. Default: 4096, or fewer on a small map. */
    uint32_t catchment;
    /** How deep rivers cut through the rims of pits: 1 to 100 (the default), or FELL_NO_BREACH. */
    int32_t breach;
    uint32_t seed;
    uint32_t tick, ticks; /**< Default: one tick. */
    int32_t strength;     /**< Of carving, in percent. Default: 100. */

    bool overrides_locks;
    bool has_budget;
    int64_t budget; /**< Like a price, in units of 1 / FELL_MONEY. */
    /** Gives rates, bedrock and buildings. Default: rates of 1. */
    const fell_terrain_set *terrain;
    /** Told of each object that the order destroys. May be NULL. */
    void (*on_loss)(void *user, fell_point tile, const char *kind);
    /** Told of each vertex that the sea takes, wave by wave, each a step farther. May be NULL. */
    void (*on_flood)(void *user, fell_point vertex, uint32_t wave);
    void *user;

    /** The route takes the cheapest line through its `points`. It must follow the land. */
    bool finds_line;
    /** Viaducts and tunnels are built where they are cheaper, and not only where they must be. */
    bool builds_structures;
    /** Told of the route that was laid, or refused. It lasts only for the call. May be NULL. */
    void (*on_route)(void *user, const fell_route *route);
    bool removes_routes; /**< FELL_TOOL_REMOVE takes each route that it touches, whole, and nothing
                            else. */
    double z_scale;
} fell_order;

typedef enum fell_refusal {
    FELL_REFUSAL_NONE,
    FELL_REFUSAL_RANGE,     /**< A height would leave 0 to 65535. */
    FELL_REFUSAL_CONFLICT,  /**< The heights asked for break the slope rule. */
    FELL_REFUSAL_PROTECTED, /**< A locked vertex would move. */
    FELL_REFUSAL_SITE,      /**< A tile does not allow the object, or water cannot be drained. */
    FELL_REFUSAL_FUNDS,
} fell_refusal;

typedef struct fell_outcome {
    fell_refusal refusal;
    fell_point refused_at; /**< The first such vertex, or tile, in row order. */
    int64_t price;
    uint64_t moved;   /**< Vertices. */
    fell_rect extent; /**< Around them. */
    double cut, fill; /**< Cubic meters. */
    int32_t highest;  /**< Of the vertices that rise. */
    uint64_t steps;   /**< That all vertices move, up or down. */
    uint64_t placed, destroyed;
    uint64_t flooded, dried;         /**< Vertices that come under water, or out of it. */
    fell_rect water_extent;          /**< Around them. */
    uint64_t springs, rivers, lakes; /**< Vertices of the fresh water that was settled. */
    uint64_t routes;                 /**< That were removed whole. */
} fell_outcome;

/**
 * Carries out the order in a new edit, which the caller looks at and then commits or aborts. The
 * land around follows by the least change that keeps the slope rule, and so does the water. An
 * order that cannot be met whole fails with FELL_ERROR_REFUSED, and `outcome`, which may be NULL,
 * says why. After any failure `edit` is NULL.
 */
FELL_API fell_status fell_land_plan(const fell_context *ctx, fell_map *map, const fell_order *order,
                                    fell_edit **edit, fell_outcome *outcome, fell_error *err);

/**
 * Water that a ship can travel: lakes, canals of at most 0.1%, and stretches of river that nowhere
 * fall by 0.1 m more than 0.1% of their length.
 */
typedef struct fell_reach {
    fell_point first; /**< Its first vertex in row order. */
    fell_rect extent;
    uint64_t vertices;
    int32_t lowest, highest; /**< Of its surface. */
    bool has_canal, meets_sea;
} fell_reach;

/**
 * Counts the reaches in and near `area`, or with NULL in the whole map, and writes up to `capacity`
 * of them, the largest first.
 */
FELL_API fell_status fell_view_reaches(const fell_context *ctx, const fell_view *view,
                                       const fell_rect *area, fell_reach *reaches, size_t capacity,
                                       uint64_t *count, fell_error *err);

/** How heights that break the slope rule are made to keep it. */
typedef enum fell_repair {
    FELL_REPAIR_CUT,
    FELL_REPAIR_FILL,
    FELL_REPAIR_BALANCED, /**< Halfway between, which moves no vertex farther than needed. */
    FELL_REPAIR_NONE,     /**< They are left as they are, so they are not fit for a world. */
} fell_repair;

typedef struct fell_repairs {
    uint64_t moved;   /**< Vertices. */
    int32_t farthest; /**< The largest move, in steps. */
} fell_repairs;

/** For heights that were written straight into the plane. `repairs` may be NULL. */
FELL_API fell_status fell_land_repair(const fell_context *ctx, fell_edit *edit, fell_repair how,
                                      fell_repairs *repairs, fell_error *err);

/** The meaning of FELL_PLANE_OBJECTS, and the routes, as a view had them when this was made. */
typedef struct fell_inventory fell_inventory;

/** Either `whole` or the `triangles` are kinds such as "tree". The others are "". */
typedef struct fell_objects {
    const char *whole;
    const char *triangles[4];
} fell_objects;

FELL_API fell_status fell_inventory_create(const fell_context *ctx, const fell_view *view,
                                           fell_inventory **inventory, fell_error *err);
FELL_API void fell_inventory_destroy(fell_inventory *inventory);
FELL_API fell_objects fell_inventory_objects(const fell_inventory *inventory, uint16_t value);
FELL_API const fell_route *fell_inventory_routes(const fell_inventory *inventory, size_t *count);

FELL_END_DECLS

#endif
