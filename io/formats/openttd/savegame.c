/*
 * The game's container: a tag, a version, and a zlib stream of chunks. A chunk is a plane with a
 * value for each tile, or a table whose header names its fields. Numbers are big-endian.
 */
#include "base/deflate.h"
#include "formats/openttd/tiles.h"

#include <fellmap/internal/work.h>

#include <glib/gstdio.h>
#include <string.h>
#include <zlib.h>

/* Version 302 is the newest that OpenTTD 13 loads. */
static const char file_start[8] = {'O', 'T', 'T', 'Z', 302 >> 8, 302 & UINT8_MAX};

enum {
    BAND_BYTES = 1 << 20,
    MAX_NAME_CHARACTERS = 31,
    START_YEAR = 1950,
    START_DATE = 712223, /* In days from the year 0. */
    COMPANIES = 15,
    ENGLISH_NAMES = 0x20C0,
};

typedef enum field_type {
    I8 = 1,
    U8,
    I16,
    U16,
    I32,
    U32,
    LIST = 0x10,
    STRING = 0x1A,
} field_type;

typedef struct table_field {
    const char *name;
    field_type type;
    int64_t number;
    const char *text;       /* Of a string. */
    const int64_t *numbers; /* Of a list, of which `number` is the length. */
} table_field;

static void put_number(GString *to, int64_t number, int bytes)
{
    while (bytes-- > 0)
        g_string_append_c(to, (char)((uint64_t)number >> 8 * bytes));
}

static void put_count(GString *to, size_t count)
{
    assert(count < 0x4000);
    put_number(to, (int64_t)(count < 0x80 ? count : count | 0x8000), count < 0x80 ? 1 : 2);
}

static void put_text(GString *to, const char *text)
{
    put_count(to, strlen(text));
    g_string_append(to, text);
}

static void put_item(GString *to, const GString *item)
{
    put_count(to, item->len + 1);
    g_string_append_len(to, item->str, (gssize)item->len);
}

/* `fields` ends with one that has no name. */
static void start_table(GString *to, const char *tag, const table_field *fields)
{
    g_autoptr(GString) header = g_string_new(NULL);
    for (; fields->name; fields++) {
        put_number(header, fields->type, 1);
        put_text(header, fields->name);
    }
    put_number(header, 0, 1);

    g_string_append(to, tag);
    put_number(to, 3, 1);
    put_item(to, header);
}

static void put_record(GString *to, const table_field *fields)
{
    g_autoptr(GString) record = g_string_new(NULL);
    for (; fields->name; fields++) {
        const int bytes = 1 << ((int)fields->type % LIST - 1) / 2;
        if (fields->type == STRING) {
            put_text(record, fields->text);
        } else if (fields->type & LIST) {
            put_count(record, (size_t)fields->number);
            for (int64_t i = 0; i < fields->number; i++)
                put_number(record, fields->numbers[i], bytes);
        } else {
            put_number(record, fields->number, bytes);
        }
    }
    put_item(to, record);
}

/* Puts one record of a table that has `count`. */
static void put_row(GString *to, const char *tag, const table_field *fields, guint index,
                    guint count)
{
    if (index == 0)
        start_table(to, tag, fields);
    put_record(to, fields);
    if (index + 1 == count)
        put_number(to, 0, 1);
}

#define NUMBER(its_name, its_type, value)                         \
    {                                                             \
        .name = (its_name), .type = (its_type), .number = (value) \
    }
#define FIELDS(...)       \
    (const table_field[]) \
    {                     \
        __VA_ARGS__,      \
        {                 \
            0             \
        }                 \
    }

/* The game's x runs from east to west. */
static fell_point to_game(const fell_ottd_map *map, fell_point tile)
{
    return (fell_point){map->size.width - 2 - tile.x, tile.y};
}

enum {
    PLANES = 8
};

typedef struct plane_writer {
    const fell_ottd_map *map;
    uint8_t *planes[PLANES];
} plane_writer;

static const struct plane_layout {
    const char *tag;
    size_t bytes;
} layouts[PLANES] = {{"MAPT", 1}, {"MAPH", 1}, {"MAPO", 1}, {"MAP2", 2},
                     {"M3LO", 1}, {"M3HI", 1}, {"MAP5", 1}, {"MAP8", 2}};

/* A tile holds the level of its north-east corner. */
static fell_status fill_row(void *user, uint64_t row, int worker, fell_error *err)
{
    (void)worker;
    (void)err;
    const plane_writer *w = user;
    for (fell_point own = {0, (int32_t)row}; own.x < w->map->size.width; own.x++) {
        const fell_point tile = to_game(w->map, own);
        const fell_ottd_bytes b = fell_ottd_encode(w->map, tile);
        const uint8_t level =
            w->map->levels[fell_ottd_index(w->map, (fell_point){tile.x + 1, tile.y})];
        const uint16_t values[PLANES] = {b.type, level, b.owner, b.m2, b.m3, b.m4, b.m5, b.m8};
        for (size_t i = 0; i < PLANES; i++) {
            uint8_t *to = w->planes[i] + fell_ottd_index(w->map, own) * layouts[i].bytes;
            to[0] = (uint8_t)(values[i] >> 8);
            to[layouts[i].bytes - 1] = (uint8_t)values[i];
        }
    }
    return FELL_OK;
}

static fell_status put_planes(GString *to, const fell_ottd_map *map, fell_error *err)
{
    size_t starts[PLANES];
    for (size_t i = 0; i < PLANES; i++) {
        const int64_t size = (int64_t)(map->count * layouts[i].bytes);
        g_string_append(to, layouts[i].tag);
        put_number(to, size >> 24 << 4, 1);
        put_number(to, size, 3);
        starts[i] = to->len;
        g_string_set_size(to, to->len + (size_t)size);
    }

    plane_writer w = {.map = map};
    for (size_t i = 0; i < PLANES; i++)
        w.planes[i] = (uint8_t *)to->str + starts[i];
    return fell_work_run(map->export->ctx,
                         &(fell_work){fill_row, &w, (uint64_t)map->size.height, "laying tiles"},
                         err);
}

/* Without the economy, the game would keep that of the map that it loaded before. */
static void put_settings(GString *to, const fell_ottd_map *map)
{
    const int top =
        fell_ottd_levels_in(map, (fell_rect){0, 0, map->size.width, map->size.height}).highest;
    put_row(to, "PATS",
            FIELDS(NUMBER("game_creation.landscape", U8, map->export->options->climate),
                   NUMBER("game_creation.snow_line_height", U8, map->snow_line),
                   NUMBER("game_creation.starting_year", I32, START_YEAR),
                   NUMBER("construction.map_height_limit", U8, CLAMP(top + 15, 30, UINT8_MAX)),
                   NUMBER("construction.freeform_edges", I8, 1),
                   NUMBER("construction.extra_tree_placement", U8, 0)),
            0, 1);
    put_row(to, "DATE",
            FIELDS(NUMBER("date", I32, START_DATE), NUMBER("random_state[0]", U32, 0x66656C6C),
                   NUMBER("random_state[1]", U32, 0x6D617021),
                   NUMBER("next_disaster_start", U16, 730)),
            0, 1);
    put_row(to, "ECMY",
            FIELDS(NUMBER("fluct", I16, 200), NUMBER("interest_rate", U8, 2),
                   NUMBER("infl_amount", U8, 2), NUMBER("infl_amount_pr", U8, 1)),
            0, 1);
}

/* The first town is in the middle of a window of 1280x800. */
static void put_view(GString *to, const fell_ottd_map *map)
{
    const fell_point tile = g_array_index(map->towns, fell_ottd_place, 0).tile;
    const fell_point at = to_game(map, tile);
    const int level = fell_ottd_corners(map, tile).lowest;
    put_row(to, "VIEW",
            FIELDS(NUMBER("x", I32, 128 * (at.y - at.x) - 2560),
                   NUMBER("y", I32, 64 * (at.x + at.y) - 32 * level - 1600), NUMBER("zoom", U8, 2)),
            0, 1);
}

static char *short_name(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name ? name : "", -1);
    return g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), MAX_NAME_CHARACTERS));
}

static void put_sign(GString *to, const fell_ottd_map *map, guint index)
{
    enum {
        OWNER_DEITY = 18
    };
    const fell_ottd_place *sign = &g_array_index(map->signs, fell_ottd_place, index);
    const fell_point at = to_game(map, sign->tile);
    g_autofree char *name = short_name(sign->name);
    put_row(to, "SIGN",
            FIELDS({.name = "name", .type = STRING, .text = name}, NUMBER("x", I32, 16 * at.x + 8),
                   NUMBER("y", I32, 16 * at.y + 8),
                   NUMBER("z", I32, 8 * fell_ottd_corners(map, sign->tile).lowest),
                   NUMBER("owner", U8, OWNER_DEITY)),
            index, map->signs->len);
}

static void put_town(GString *to, const fell_ottd_map *map, guint index)
{
    /* To grow, a town in the snow needs food, and one in the desert water too. */
    static const int64_t goals[FELL_CLIMATE_TOYLAND + 1][6] = {
        [FELL_CLIMATE_ARCTIC] = {[5] = UINT32_MAX - 1},
        [FELL_CLIMATE_TROPIC] = {[4] = UINT32_MAX, UINT32_MAX}};
    int64_t ratings[COMPANIES];
    for (size_t i = 0; i < COMPANIES; i++)
        ratings[i] = 500;

    const fell_ottd_place *town = &g_array_index(map->towns, fell_ottd_place, index);
    g_autofree char *name = short_name(town->name);
    put_row(to, "CITY",
            FIELDS(NUMBER("xy", U32, (int64_t)fell_ottd_index(map, to_game(map, town->tile))),
                   NUMBER("townnametype", U16, ENGLISH_NAMES),
                   NUMBER("townnameparts", U32, fell_ottd_hash(town->tile, 15)),
                   {.name = "name", .type = STRING, .text = name},
                   NUMBER("growth_rate", U16, 17569),
                   {.name = "ratings", .type = LIST | I16, .number = COMPANIES, .numbers = ratings},
                   {.name = "goal",
                    .type = LIST | U32,
                    .number = 6,
                    .numbers = goals[map->export->options->climate]},
                   NUMBER("exclusivity", U8, UINT8_MAX), NUMBER("larger_town", I8, 0)),
            index, map->towns->len);
}

typedef struct chunk_packer {
    const GString *chunks;
    fell_output *output;
} chunk_packer;

static fell_status fill_band(void *user, fell_band *band, fell_error *err)
{
    (void)err;
    const GString *chunks = ((const chunk_packer *)user)->chunks;
    band->size = MIN(chunks->len - band->number * BAND_BYTES, BAND_BYTES);
    memcpy(band->bytes, chunks->str + band->number * BAND_BYTES, band->size);
    return FELL_OK;
}

static fell_status write_packed(void *user, const uint8_t *bytes, size_t size, fell_error *err)
{
    return fell_output_write(((const chunk_packer *)user)->output, bytes, size, err);
}

fell_status fell_ottd_save(const fell_ottd_map *map, fell_output *output, fell_error *err)
{
    g_autoptr(GString) chunks = g_string_new(NULL);
    put_row(chunks, "MAPS",
            FIELDS(NUMBER("dim_x", U32, map->size.width), NUMBER("dim_y", U32, map->size.height)),
            0, 1);
    FELL_TRY(put_planes(chunks, map, err));
    put_settings(chunks, map);
    put_view(chunks, map);
    for (guint i = 0; i < map->signs->len; i++)
        put_sign(chunks, map, i);
    for (guint i = 0; i < map->towns->len; i++)
        put_town(chunks, map, i);
    put_number(chunks, 0, 4);

    const fell_deflation deflation = {.bands = (chunks->len - 1) / BAND_BYTES + 1,
                                      .band_bytes = BAND_BYTES,
                                      .fill = fill_band,
                                      .take = write_packed,
                                      .user = &(chunk_packer){chunks, output},
                                      .stage = "writing"};
    FELL_TRY(fell_output_write(output, file_start, sizeof file_start, err));
    return fell_deflate(map->export->ctx, &deflation, err);
}

/* The game starts with another chunk. */
bool fell_ottd_is_ours(const char *path)
{
    Bytef head[4096];
    FILE *file = g_fopen(path, "rbe");
    const size_t size = file ? fread(head, 1, sizeof head, file) : 0;
    if (file)
        fclose(file);
    if (size <= sizeof file_start || memcmp(head, file_start, sizeof file_start) != 0)
        return false;

    Bytef tag[4] = {0};
    uLongf room = sizeof tag;
    uncompress(tag, &room, head + sizeof file_start, size - sizeof file_start);
    return memcmp(tag, "MAPS", sizeof tag) == 0;
}
