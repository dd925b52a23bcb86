/* Opens libtiff on our own inputs and outputs. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_TIFF_FILE_H
#define FELL_IO_FORMATS_HEIGHTMAP_TIFF_FILE_H

#include "base/deferred_tiff.h"
#include "base/output.h"

/* It must not move until its file is closed. */
typedef struct fell_tiff {
    TIFF *file;
    FILE *input; /* Or: */
    fell_output *output;
    char problem[200]; /* libtiff's first complaint. */
} fell_tiff;

/* Both need a file that can seek, and leave it open when the TIFF is closed. */
bool fell_tiff_open_input(fell_tiff *tiff, FILE *input);
bool fell_tiff_open_output(fell_tiff *tiff, fell_output *output, bool is_big);

#endif
