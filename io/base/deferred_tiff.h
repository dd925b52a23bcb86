/* <tiffio.h>, loaded at its first call. See deferred.h. */
#ifndef FELL_IO_BASE_DEFERRED_TIFF_H
#define FELL_IO_BASE_DEFERRED_TIFF_H

#include "base/deferred.h"

#include <tiffio.h>

#define TIFFClientOpenExt FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFClientOpenExt)
#define TIFFClose FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFClose)
#define TIFFComputeStrip FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFComputeStrip)
#define TIFFComputeTile FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFComputeTile)
#define TIFFFieldPassCount FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFFieldPassCount)
#define TIFFFieldReadCount FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFFieldReadCount)
#define TIFFFindField FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFFindField)
#define TIFFFlush FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFFlush)
#define TIFFGetField FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFGetField)
#define TIFFGetStrileByteCount FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFGetStrileByteCount)
#define TIFFGetStrileByteCountWithErr \
    FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFGetStrileByteCountWithErr)
#define TIFFLastDirectory FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFLastDirectory)
#define TIFFMergeFieldInfo FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFMergeFieldInfo)
#define TIFFNumberOfTiles FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFNumberOfTiles)
#define TIFFOpenOptionsAlloc FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFOpenOptionsAlloc)
#define TIFFOpenOptionsFree FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFOpenOptionsFree)
#define TIFFOpenOptionsSetErrorHandlerExtR \
    FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFOpenOptionsSetErrorHandlerExtR)
#define TIFFOpenOptionsSetMaxSingleMemAlloc \
    FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFOpenOptionsSetMaxSingleMemAlloc)
#define TIFFOpenOptionsSetWarningHandlerExtR \
    FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFOpenOptionsSetWarningHandlerExtR)
#define TIFFReadEncodedTile FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFReadEncodedTile)
#define TIFFReadScanline FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFReadScanline)
#define TIFFScanlineSize64 FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFScanlineSize64)
#define TIFFSetField FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFSetField)
#define TIFFTileSize64 FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFTileSize64)
#define TIFFWriteRawTile FELL_DEFERRED(FELL_TIFF_LIBRARY, TIFFWriteRawTile)

#endif
