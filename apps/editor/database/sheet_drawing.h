/* Draws a sheet with its grid and masks. Places are in the image's pixels. */
#ifndef EDITOR_DATABASE_SHEET_DRAWING_H
#define EDITOR_DATABASE_SHEET_DRAWING_H

#include "base/library.h"

#include <fellmap/internal/database.h>

/* NULL if the image has no pixels, or is too large for cairo. */
cairo_surface_t *sheet_surface_new(const fell_sheet_image *image);
/* In the widget's own pixels. */
void sheet_draw_checkerboard(cairo_t *cr);
void sheet_draw_image(cairo_t *cr, cairo_surface_t *surface);
/* Darkens what lies outside `kept`. */
void sheet_draw_shade(cairo_t *cr, fell_rect all, fell_rect kept);
/* `pixel` is the size of one on the screen. `selected` may be none of the table's cells. */
void sheet_draw_plan(cairo_t *cr, const fell_sheet_plan *plan, int32_t selected, double pixel);

/* The neighbor that a point in a tile stands for, or 0. `x` and `y` run from 0 up to 1. */
uint32_t sheet_bit_at(const fell_sheet_plan *plan, int32_t cell, double x, double y);

#endif
