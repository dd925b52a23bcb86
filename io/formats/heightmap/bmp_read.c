/* BMP heightmaps, as OpenTTD and Simutrans take them. */
#include "formats/heightmap/raster.h"
#include "image/decode.h"

static fell_status next_row(fell_raster *raster, void *row, fell_error *err)
{
    (void)err;
    const uint32_t *pixels =
        (const uint32_t *)raster->state + (size_t)raster->row * (size_t)raster->width;
    uint8_t *to = row;
    for (int32_t x = 0; x < raster->width; x++)
        for (int shift = 16; shift >= 0; shift -= 8)
            *to++ = (uint8_t)(pixels[x] >> shift);
    return FELL_OK;
}

fell_status fell_raster_start_bmp(fell_raster *raster, fell_error *err)
{
    g_autoptr(GBytes) bytes = NULL;
    uint32_t *pixels;
    fell_size size;
    FELL_TRY(fell_raster_bytes(raster, &bytes, err));
    FELL_TRY(fell_image_decode(bytes, &pixels, &size.width, &size.height, err));

    raster->state = pixels;
    raster->close = g_free;
    raster->next = next_row;
    raster->is_color = true;
    raster->bytes = 1;
    raster->channels = 3;
    return fell_raster_set_size(raster, (uint64_t)size.width, (uint64_t)size.height, err);
}
