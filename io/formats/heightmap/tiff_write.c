/* A tiled GeoTIFF. The tiles are deflated on all threads, and libtiff only lays them out. */
#include "base/deflate.h"
#include "formats/heightmap/export.h"
#include "formats/heightmap/geotiff.h"
#include "formats/heightmap/tiff_file.h"

#include <fellmap/internal/work.h>

#include <errno.h>
#include <string.h>

enum {
    SIDE = FELL_CHUNK_SIDE,
    TILE_ROOM = FELL_PACKED_ROOM(4 * SIDE * SIDE),
};

typedef struct packer {
    fell_deflater deflating;
    uint16_t values[SIDE * SIDE], differences[SIDE * SIDE];
    uint32_t counts[SIDE * SIDE];
} packer;

typedef struct tiff_tile {
    uint8_t bytes[TILE_ROOM];
    size_t size;
} tiff_tile;

typedef struct tiff_writer {
    const fell_export *export;
    fell_tiff tiff;
    packer *packers;  /* For each worker. */
    tiff_tile *tiles; /* Those of one row. */
    uint32_t across;
    int32_t top;
} tiff_writer;

static fell_status read_differences(const fell_surface *samples, fell_rect area, packer *own,
                                    fell_error *err)
{
    memset(own->values, 0, sizeof own->values);
    FELL_TRY(samples->read(samples, area, own->values, SIDE, err));
    for (size_t i = 1; i < G_N_ELEMENTS(own->values); i++)
        own->differences[i] = (uint16_t)(own->values[i] - own->values[i - 1]);
    for (size_t i = 0; i < G_N_ELEMENTS(own->values); i += SIDE)
        own->differences[i] = own->values[i];
    return FELL_OK;
}

static fell_status read_counts(const fell_export *export, fell_rect area, packer *own,
                               fell_error *err)
{
    memset(own->counts, 0, sizeof own->counts);
    area.x += export->cells.x;
    area.y += export->cells.y;
    return fell_flow_read(export->flow, area, own->counts, SIDE, err);
}

static fell_status pack_tile(void *user, uint64_t item, int worker, fell_error *err)
{
    const tiff_writer *w = user;
    const fell_surface *samples = &w->export->samples;
    const bool is_flow = w->export->flow != NULL;
    packer *own = &w->packers[worker];
    const int32_t left = (int32_t)item * SIDE;
    const fell_rect area = {left, w->top, MIN(SIDE, samples->width - left),
                            MIN(SIDE, samples->height - w->top)};
    FELL_TRY(is_flow ? read_counts(w->export, area, own, err)
                     : read_differences(samples, area, own, err));

    return fell_deflate_whole(&own->deflating, is_flow ? (void *)own->counts : own->differences,
                              is_flow ? sizeof own->counts : sizeof own->differences,
                              w->tiles[item].bytes, &w->tiles[item].size, err);
}

static fell_status fail(const tiff_writer *w, fell_error *err)
{
    const bool is_pipe = errno == ESPIPE;
    fell_error_set(err, FELL_ERROR_IO, "cannot write it: %s",
                   is_pipe ? "a TIFF needs a file, not a pipe"
                   : errno ? g_strerror(errno)
                           : w->tiff.problem);
    fell_error_set_file(err, w->export->output->name);
    return FELL_ERROR_IO;
}

static fell_tiff_contents contents_of(const fell_export *export)
{
    if (export->flow || export->writing->options->heights.plane == FELL_EXPORT_TERRAIN)
        return FELL_TIFF_COUNTS;
    return export->passage.is_elevation ? FELL_TIFF_ELEVATIONS : FELL_TIFF_HEIGHTS;
}

static fell_status write_place(const fell_export *export, TIFF *file, fell_error *err)
{
    fell_georeference place;
    FELL_TRY(fell_view_georeference(export->writing->view, &place, err));
    const fell_affine to_map = fell_export_transform(export);
    place.transform = fell_affine_then(&to_map, &place.transform);

    const fell_geotiff tags = {.contents = contents_of(export), .range = export->grays.range};
    const fell_status status =
        fell_geotiff_write(export->ctx, file, export->output->name, &tags, &place, err);
    fell_view_release_record(export->writing->view, &place.record);
    return status;
}

static fell_status write_image(tiff_writer *w, fell_error *err)
{
    const fell_export *export = w->export;
    TIFF *file = w->tiff.file;
    const int32_t tags[][2] = {
        {TIFFTAG_IMAGEWIDTH, export->samples.width},
        {TIFFTAG_IMAGELENGTH, export->samples.height},
        {TIFFTAG_TILEWIDTH, SIDE},
        {TIFFTAG_TILELENGTH, SIDE},
        {TIFFTAG_BITSPERSAMPLE, export->flow ? 32 : 16},
        {TIFFTAG_SAMPLESPERPIXEL, 1},
        {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT},
        {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
        {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
        {TIFFTAG_PREDICTOR, export->flow ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        TIFFSetField(file, (uint32_t)tags[i][0], tags[i][1]);
    FELL_TRY(write_place(export, file, err));

    for (uint32_t number = 0; w->top < export->samples.height; w->top += SIDE) {
        FELL_TRY(fell_work_run(export->ctx, &(fell_work){pack_tile, w, w->across, NULL}, err));
        for (tiff_tile *at = w->tiles; at < w->tiles + w->across; at++)
            if (TIFFWriteRawTile(file, number++, at->bytes, (tmsize_t)at->size) < 0)
                return fail(w, err);
        fell_context_progress(export->ctx, "writing", number, TIFFNumberOfTiles(file));
    }
    return TIFFFlush(file) ? FELL_OK : fail(w, err);
}

fell_status fell_export_tiff(const fell_export *export, fell_error *err)
{
    const uint32_t across = (uint32_t)(export->samples.width - 1) / SIDE + 1;
    const uint64_t down = (uint64_t)(export->samples.height - 1) / SIDE + 1;
    g_autofree packer *packers = g_try_new0(packer, (size_t)fell_context_workers(export->ctx));
    g_autofree tiff_tile *tiles = g_try_new(tiff_tile, across);
    if (!packers || !tiles)
        return FELL_FAIL_MEMORY(err);

    tiff_writer w = {export, .packers = packers, .tiles = tiles, .across = across};
    const bool is_big =
        across * down * (export->flow ? TILE_ROOM : TILE_ROOM - 2U * SIDE * SIDE) > UINT32_MAX;
    FELL_TRY(fell_deferred_require(FELL_TIFF_LIBRARY, "TIFFClose", err));
    errno = 0;
    if (!fell_tiff_open_output(&w.tiff, export->output, is_big))
        return fail(&w, err);

    const fell_status status = write_image(&w, err);
    TIFFClose(w.tiff.file);
    return status;
}
