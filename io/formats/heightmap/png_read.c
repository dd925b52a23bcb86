/* libpng jumps on errors, so each of its calls is made below a setjmp in this file. */
#include "formats/heightmap/raster.h"

#include <png.h>
#include <string.h>

enum {
    IDAT = 'I' << 24 | 'D' << 16 | 'A' << 8 | 'T',
    SPARE_BYTES = 1 << 16,
};

#define MAX_LIBPNG_BYTES ((size_t)64 << 20)

typedef struct png_reader {
    png_structp png;
    png_infop info;
    FILE *stream;
    size_t allowance; /* Bytes of packed pixels that the row at hand may still take. */
    char problem[160];
    size_t granted; /* Bytes that libpng has asked for so far. */
    uint8_t *image; /* All of an interlaced one. */
} png_reader;

static void on_error(png_structp png, png_const_charp message)
{
    png_reader *r = png_get_error_ptr(png);
    g_strlcpy(r->problem, message, sizeof r->problem);
    png_longjmp(png, 1);
}

/* They are about color profiles and the like. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

/* With the last row libpng unpacks all that follows, which may be a thousand times the file. */
static void on_read(png_structp png, png_bytep to, size_t size)
{
    png_reader *r = png_get_io_ptr(png);
    if (png_get_io_chunk_type(png) == IDAT && (png_get_io_state(png) & PNG_IO_CHUNK_DATA)) {
        if (size > r->allowance)
            png_error(png, "it holds more data than its size needs");
        r->allowance -= size;
    }
    if (fread(to, 1, size, r->stream) != size)
        png_error(png, "it cannot be read");
}

static void read_row(const fell_raster *raster, png_bytep row)
{
    png_reader *r = raster->state;
    r->allowance = 2 * fell_raster_row_bytes(raster) + SPARE_BYTES;
    png_read_row(r->png, row, NULL);
}

/* libpng clears as much memory as a chunk claims, and keeps texts. It skips what gets none. */
static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    png_reader *r = png_get_mem_ptr(png);
    if (size > MAX_LIBPNG_BYTES - r->granted)
        return NULL;
    r->granted += size;
    return g_try_malloc(size);
}

static void release(png_structp png, png_voidp block)
{
    (void)png;
    g_free(block);
}

static fell_status fail(const fell_raster *raster, fell_error *err)
{
    const png_reader *r = raster->state;
    return feof(raster->stream) || ferror(raster->stream)
               ? fell_raster_fail(raster, err)
               : FELL_FAIL(err, FELL_ERROR_INPUT, "the PNG is damaged: %s", r->problem);
}

static void close_reader(void *state)
{
    png_reader *r = state;
    png_destroy_read_struct(&r->png, &r->info, NULL);
    g_free(r->image);
    g_free(r);
}

static fell_status next_row(fell_raster *raster, void *row, fell_error *err)
{
    const png_reader *r = raster->state;
    if (setjmp(png_jmpbuf(r->png)))
        return fail(raster, err);
    if (r->image)
        memcpy(row, r->image + (size_t)raster->row * fell_raster_row_bytes(raster),
               fell_raster_row_bytes(raster));
    else
        read_row(raster, row);
    /* The last rows' checksum comes after them. */
    if (raster->row + 1 == raster->height)
        png_read_end(r->png, NULL);
    return FELL_OK;
}

static fell_status read_interlaced(const fell_raster *raster, png_reader *r, int passes,
                                   fell_error *err)
{
    const size_t row_bytes = fell_raster_row_bytes(raster);
    if (row_bytes > FELL_MAX_RASTER_BUFFER / (size_t)raster->height) {
        fell_error_set(err, FELL_ERROR_LIMIT,
                       "it is past the limit of %zu MiB for an interlaced PNG",
                       FELL_MAX_RASTER_BUFFER >> 20);
        fell_error_hint(err, "save it without interlacing");
        return FELL_ERROR_LIMIT;
    }

    r->image = g_try_malloc0(row_bytes * (size_t)raster->height);
    if (!r->image)
        return FELL_FAIL_MEMORY(err);
    for (int32_t i = 0; i < passes * raster->height; i++)
        read_row(raster, r->image + (size_t)(i % raster->height) * row_bytes);
    return FELL_OK;
}

static fell_status read_header(fell_raster *raster, png_reader *r, fell_error *err)
{
    r->stream = raster->stream;
    png_set_read_fn(r->png, r, on_read);
    /* Packed texts could fill the memory, and our own note is a plain one. */
    png_set_keep_unknown_chunks(r->png, PNG_HANDLE_CHUNK_NEVER,
                                (png_const_bytep) "zTXt\0iTXt\0iCCP", 3);
    png_set_sig_bytes(r->png, 8);
    png_set_user_limits(r->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(r->png, r->info);
    FELL_TRY(fell_raster_set_size(raster, png_get_image_width(r->png, r->info),
                                  png_get_image_height(r->png, r->info), err));

    png_textp texts;
    for (int i = png_get_text(r->png, r->info, &texts, NULL); i-- > 0;)
        fell_grays_parse(texts[i].text, &raster->grays);
    png_set_expand(r->png);

    const int passes = png_set_interlace_handling(r->png);
    png_read_update_info(r->png, r->info);
    raster->bytes = png_get_bit_depth(r->png, r->info) / 8U;
    raster->channels = png_get_channels(r->png, r->info);
    raster->is_color = raster->channels >= 3;
    raster->has_alpha = raster->channels % 2 == 0;
    raster->is_big_endian = true;
    raster->next = next_row;
    return passes > 1 ? read_interlaced(raster, r, passes, err) : FELL_OK;
}

fell_status fell_raster_start_png(fell_raster *raster, fell_error *err)
{
    png_byte signature[8];
    if (fread(signature, sizeof signature, 1, raster->stream) != 1 ||
        png_sig_cmp(signature, 0, sizeof signature) != 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "it is no PNG, BMP, PGM or PPM image");

    png_reader *r = g_new0(png_reader, 1);
    raster->state = r;
    raster->close = close_reader;
    r->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, r, on_error, on_warning, r, allocate,
                                      release);
    r->info = png_create_info_struct(r->png);
    if (!r->info)
        return FELL_FAIL_MEMORY(err);
    if (setjmp(png_jmpbuf(r->png)))
        return fail(raster, err);
    return read_header(raster, raster->state, err);
}
