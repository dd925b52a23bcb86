/* The box that a drag on the preview draws. */
#ifndef EDITOR_IMPORT_CROP_BOX_H
#define EDITOR_IMPORT_CROP_BOX_H

#include "canvas/canvas.h"

/* Becomes the canvas's tool, and lasts as long as the canvas. `drawn` gets the tiles in each box.
 */
void crop_box_add(EditorCanvas *canvas, void (*drawn)(void *data, fell_rect tiles), void *data);

#endif
