/** Which cell a symmetry copies, for formats whose tiles must turn with their cells. */
#ifndef FELL_INTERNAL_SYMMETRY_H
#define FELL_INTERNAL_SYMMETRY_H

#include <fellmap/internal/motion.h>
#include <fellmap/paint.h>

/** Returns the motion that takes `original` to `cell`. fell_edit_symmetry must accept `symmetry`.
 */
FELL_API fell_motion fell_symmetry_original(const fell_view *view, const fell_symmetry *symmetry,
                                            fell_point cell, fell_point *original);

#endif
