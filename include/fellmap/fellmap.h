/**
 * Includes all of the core library, libfellmap. For files and threads there is libfellmap-io; start
 * at document.h.
 */
#ifndef FELL_FELLMAP_H
#define FELL_FELLMAP_H

#include <fellmap/balance.h>
#include <fellmap/compare.h>
#include <fellmap/context.h>
#include <fellmap/edit.h>
#include <fellmap/grid.h>
#include <fellmap/icons.h>
#include <fellmap/land.h>
#include <fellmap/map.h>
#include <fellmap/pack.h>
#include <fellmap/paint.h>
#include <fellmap/recipe.h>
#include <fellmap/render.h>
#include <fellmap/sheets.h>
#include <fellmap/status.h>
#include <fellmap/terrain.h>
#include <fellmap/terrain_set.h>
#include <fellmap/tiler.h>
#include <fellmap/walk.h>

#endif
