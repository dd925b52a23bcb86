/** Where a map's land lies on Earth. Resizing, flipping and turning keep it true. */
#ifndef FELL_INTERNAL_GEOREFERENCE_H
#define FELL_INTERNAL_GEOREFERENCE_H

#include <fellmap/internal/blocks.h>

typedef struct fell_coordinates {
    double x, y;
} fell_coordinates;

/** An affine transform. It takes x,y to `origin` + x `across` + y `down`. */
typedef struct fell_affine {
    fell_coordinates origin, across, down;
} fell_affine;

static inline fell_coordinates fell_affine_apply(const fell_affine *a, double x, double y)
{
    return (fell_coordinates){a->origin.x + x * a->across.x + y * a->down.x,
                              a->origin.y + x * a->across.y + y * a->down.y};
}

/** Stretches by `x_step` and `y_step`, and then shifts by `x` and `y`. */
static inline fell_affine fell_affine_of_grid(double x, double y, double x_step, double y_step)
{
    return (fell_affine){{x, y}, {x_step, 0}, {0, y_step}};
}

FELL_API fell_affine fell_affine_then(const fell_affine *first, const fell_affine *second);
FELL_API fell_affine fell_affine_inverse(const fell_affine *a);

typedef struct fell_georeference {
    fell_affine transform; /**< From a vertex to the system's coordinates, east first. */
    double z_scale;        /**< By which the true distances from sea level were multiplied. */
    /** The coordinate system as WKT, or "" if the data named none. NULL if there is no record. */
    const char *system;
    fell_bytes record; /**< Holds `system`. Release it with fell_view_release_record. */
} fell_georeference;

FELL_API fell_status fell_view_georeference(const fell_view *view, fell_georeference *reference,
                                            fell_error *err);
FELL_API fell_status fell_edit_set_georeference(fell_edit *edit, const fell_georeference *reference,
                                                fell_error *err);
/** Follows land that has moved, if it has a place. `back` takes a vertex to where it was. */
FELL_API fell_status fell_edit_move_georeference(fell_edit *edit, const fell_affine *back,
                                                 fell_error *err);

#endif
