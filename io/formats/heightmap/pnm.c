/* Netpbm's gray and color images, binary or plain. */
#include "formats/heightmap/export.h"
#include "formats/heightmap/raster.h"

#include <string.h>

/* Takes the line end as well. */
static void read_comment(fell_raster *raster)
{
    char text[128] = {0};
    size_t length = 0;
    for (int c; (c = getc_unlocked(raster->stream)) != EOF && c != '\n' && c != '\r';)
        if (length + 1 < sizeof text)
            text[length++] = (char)c;
    fell_grays_parse(text, &raster->grays);
}

/* Takes the one character that ends it as well. */
static fell_status read_number(fell_raster *raster, uint32_t *number, fell_error *err)
{
    int c;
    while ((c = getc_unlocked(raster->stream)) == '#' || (c != EOF && g_ascii_isspace(c)))
        if (c == '#')
            read_comment(raster);
    if (c == EOF)
        return fell_raster_fail(raster, err);

    uint64_t sum = 0;
    for (; g_ascii_isdigit(c) && sum <= UINT32_MAX; c = getc_unlocked(raster->stream))
        sum = 10 * sum + (uint64_t)(c - '0');
    if (c == '#')
        read_comment(raster);
    else if (sum > UINT32_MAX || (c != EOF && !g_ascii_isspace(c)))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the image has a malformed number");
    *number = (uint32_t)sum;
    return FELL_OK;
}

static fell_status next_plain_row(fell_raster *raster, void *row, fell_error *err)
{
    uint8_t *to = row;
    for (size_t i = 0; i < (size_t)raster->width * raster->channels; i++) {
        uint32_t sample = 0;
        FELL_TRY(read_number(raster, &sample, err));
        if (sample > raster->white)
            return FELL_FAIL(err, FELL_ERROR_INPUT, "the sample %u is above the image's maximum",
                             sample);
        if (raster->bytes == 2)
            *to++ = (uint8_t)(sample >> 8);
        *to++ = (uint8_t)sample;
    }
    return FELL_OK;
}

fell_status fell_raster_start_pnm(fell_raster *raster, fell_error *err)
{
    char magic[2];
    if (fread(magic, sizeof magic, 1, raster->stream) != 1 || !magic[1] ||
        !strchr("2356", magic[1]))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "it is no PNG, BMP, PGM or PPM image");

    uint32_t header[3] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++)
        FELL_TRY(read_number(raster, &header[i], err));
    if (header[2] < 1 || header[2] > UINT16_MAX)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the image's maximum %u is not from 1 to 65535",
                         header[2]);

    raster->white = header[2];
    raster->bytes = header[2] > UINT8_MAX ? 2 : 1;
    raster->is_big_endian = true;
    raster->is_color = magic[1] == '3' || magic[1] == '6';
    raster->channels = raster->is_color ? 3 : 1;
    raster->next = magic[1] >= '5' ? fell_raster_next_plain : next_plain_row;
    return fell_raster_set_size(raster, header[0], header[1], err);
}

static fell_status write_band(void *user, uint16_t *values, fell_rect band, fell_error *err)
{
    const fell_export *export = user;
    const size_t width = (size_t)band.width;
    const size_t bytes = export->target.is_8_bit ? 3 : 2;
    g_autofree uint8_t *row = g_malloc(bytes * width);
    for (int32_t y = 0; y < band.height; y++, values += width) {
        for (size_t x = 0; x < width; x++) {
            row[bytes * x] = (uint8_t)(bytes == 2 ? values[x] >> 8 : values[x]);
            row[bytes * x + 1] = row[bytes * x + bytes - 1] = (uint8_t)values[x];
        }
        FELL_TRY(fell_output_write(export->output, row, bytes * width, err));
    }
    return FELL_OK;
}

/* 8 bits are written in color, which is all that Simutrans reads. */
fell_status fell_export_pnm(const fell_export *export, fell_error *err)
{
    const bool is_8_bit = export->target.is_8_bit;
    g_autofree char *note = fell_grays_note(&export->grays);
    g_autofree char *header =
        g_strdup_printf("P%d\n# %s\n%d %d\n%d\n", is_8_bit ? 6 : 5, note, export->samples.width,
                        export->samples.height, is_8_bit ? UINT8_MAX : UINT16_MAX);
    FELL_TRY(fell_output_write(export->output, header, strlen(header), err));
    return fell_surface_scan(export->ctx, &export->samples, "writing", write_band, (void *)export,
                             err);
}
