/*
 * Binary glTF, in meters with X east, Y up and Z south. Rows of corners take turns with rows of
 * the tiles' centers, so the vertices are written as the heights are read. The faces of bridges and
 * tunnels follow them.
 */
#include "formats/heightmap/export.h"

#include <fellmap/internal/landscaping.h>
#include <fellmap/internal/work.h>

#include <jansson.h>
#include <math.h>
#include <string.h>

enum {
    MAX_SIDE = 2048, /* Of the largest square. */
    INDICES_PER_TILE = 12,
    GL_UNSIGNED_SHORT = 5123,
    GL_UNSIGNED_INT = 5125,
    GL_FLOAT = 5126,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963,
    WATER_COLOR = 0x3A6EA5,
};

/* Little-endian throughout. */
typedef struct vertex {
    uint32_t position[3], normal[3];
    uint16_t color[4];
} vertex;

typedef struct mesher {
    const fell_export *export;
    size_t width, height; /* In corners. */
    fell_extremes extremes;
    uint16_t *heights, *water; /* For each corner. `water` may be NULL. */
    uint16_t *terrain;         /* For each tile, or NULL to tint by height. */
    uint32_t *colors;          /* For each palette entry. */
    uint16_t linear[256];      /* glTF's colors are not sRGB. */
    GArray *faces;             /* Of structures: four vertices each, counterclockwise. */
    float min[3], max[3];      /* Of all positions. */
} mesher;

static float meters_of(double height)
{
    return (float)(height / FELL_STEPS_PER_METER);
}

static uint32_t bits_of(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return GUINT32_TO_LE(bits);
}

static uint32_t tint_of(const mesher *m, double height)
{
    static const uint8_t stops[][3] = {
        {86, 140, 72}, {150, 170, 90}, {176, 150, 104}, {140, 124, 112}, {240, 240, 240}};
    const double top = MAX(m->extremes.highest + 1, FELL_SEA_LEVEL + 500 * FELL_STEPS_PER_METER);
    const double at = 4 * MAX(height - FELL_SEA_LEVEL, 0) / (top - FELL_SEA_LEVEL);
    const size_t stop = (size_t)at;
    uint32_t color = 0;
    for (size_t i = 0; i < 3; i++)
        color = color << 8 | (uint32_t)(stops[stop][i] + (at - (double)stop) *
                                                             (stops[stop + 1][i] - stops[stop][i]));
    return color;
}

/* Of corner x,y, or of the center of the tile that it starts. */
static vertex vertex_at(const mesher *m, size_t x, size_t y, bool is_center)
{
    const size_t west = x - (!is_center && x > 0);
    const size_t east = x + (x + 1 < m->width);
    const size_t north = y - (!is_center && y > 0);
    const size_t south = y + (y + 1 < m->height);
    const uint16_t *row = m->heights + y * m->width;
    const uint16_t *upper = m->heights + north * m->width;
    const uint16_t *lower = m->heights + south * m->width;
    const double height = is_center ? (row[x] + row[east] + lower[x] + lower[east]) / 4.0 : row[x];
    const double eastward = is_center ? (row[east] + lower[east] - row[x] - lower[x]) / 2.0
                                      : (row[east] - row[west]) / (double)(east - west);
    const double southward = is_center ? (lower[x] + lower[east] - row[x] - row[east]) / 2.0
                                       : (lower[x] - upper[x]) / (double)(south - north);
    const double up = FELL_TILE_METERS * FELL_STEPS_PER_METER;
    const double length = sqrt(eastward * eastward + up * up + southward * southward);
    const size_t tile = MIN(y, m->height - 2) * (m->width - 1) + MIN(x, m->width - 2);
    const uint32_t color = height < (m->water ? m->water[y * m->width + x] : FELL_SEA_LEVEL)
                               ? WATER_COLOR
                           : m->terrain ? m->colors[m->terrain[tile]]
                                        : tint_of(m, height);
    const float inset = is_center ? 0.5F : 0;
    return (vertex){{bits_of(((float)x + inset) * FELL_TILE_METERS), bits_of(meters_of(height)),
                     bits_of(((float)y + inset) * FELL_TILE_METERS)},
                    {bits_of((float)(-eastward / length)), bits_of((float)(up / length)),
                     bits_of((float)(-southward / length))},
                    {m->linear[color >> 16 & 0xFF], m->linear[color >> 8 & 0xFF],
                     m->linear[color & 0xFF], UINT16_MAX}};
}

static void add_face(mesher *m, const double (*box)[3], const uint8_t corners[4], uint32_t color)
{
    const double *first = box[corners[0]];
    double normal[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t a = (axis + 1) % 3;
        const size_t b = (axis + 2) % 3;
        normal[axis] = (box[corners[1]][a] - first[a]) * (box[corners[3]][b] - first[b]) -
                       (box[corners[1]][b] - first[b]) * (box[corners[3]][a] - first[a]);
    }

    const double length =
        sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (size_t i = 0; length > 0 && i < 4; i++) {
        vertex v = {.color = {m->linear[color >> 16 & 0xFF], m->linear[color >> 8 & 0xFF],
                              m->linear[color & 0xFF], UINT16_MAX}};
        for (size_t axis = 0; axis < 3; axis++) {
            const float position = (float)box[corners[i]][axis];
            v.position[axis] = bits_of(position);
            v.normal[axis] = bits_of((float)(normal[axis] / length));
            m->min[axis] = MIN(m->min[axis], position);
            m->max[axis] = MAX(m->max[axis], position);
        }
        g_array_append_val(m->faces, v);
    }
}

/* A corner's bits say whether it is at the second end, on the right, and at the bottom. */
static void add_beam(void *user, const fell_beam *beam)
{
    static const uint8_t faces[][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                       {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    mesher *m = user;
    const fell_affine to_map = fell_export_transform(m->export);
    const fell_affine to_mesh = fell_affine_inverse(&to_map);
    const fell_coordinates along = {beam->ends[1].x - beam->ends[0].x,
                                    beam->ends[1].y - beam->ends[0].y};

    double box[8][3];
    for (size_t i = 0; i < 8; i++) {
        const double right =
            (i & 2 ? beam->half_width : -beam->half_width) / hypot(along.x, along.y);
        const fell_coordinates at = fell_affine_apply(
            &to_mesh, beam->ends[i & 1].x - along.y * right, beam->ends[i & 1].y + along.x * right);
        const uint16_t height = (uint16_t)CLAMP(
            lround(beam->ends[i & 1].height - (i & 4 ? beam->depth : 0)), 0, UINT16_MAX);
        box[i][0] = at.x * FELL_TILE_METERS;
        box[i][1] = meters_of(m->export->values ? m->export->values[height] : height);
        box[i][2] = at.y * FELL_TILE_METERS;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(faces); i++)
        add_face(m, (const double(*)[3])box, faces[i], beam->color);
}

static fell_status write_vertices(const mesher *m, fell_error *err)
{
    g_autofree vertex *row = g_new(vertex, m->width);
    for (size_t line = 0; line < 2 * m->height - 1; line++) {
        const size_t count = m->width - line % 2;
        for (size_t x = 0; x < count; x++)
            row[x] = vertex_at(m, x, line / 2, line % 2);
        if (fell_context_canceled(m->export->ctx))
            return FELL_FAIL_CANCELED(err);
        FELL_TRY(fell_output_write(m->export->output, row, count * sizeof *row, err));
    }
    return m->faces->len ? fell_output_write(m->export->output, m->faces->data,
                                             m->faces->len * sizeof(vertex), err)
                         : FELL_OK;
}

/* North, east, south and west, each counterclockwise from above. */
static fell_status write_triangles(const mesher *m, fell_error *err)
{
    const uint32_t width = (uint32_t)m->width;
    const uint32_t pitch = 2 * width - 1;
    g_autofree uint32_t *row = g_new(uint32_t, INDICES_PER_TILE * m->width);
    for (uint32_t y = 0; y + 1 < m->height; y++) {
        uint32_t *to = row;
        for (uint32_t at = y * pitch; at < y * pitch + width - 1; at++) {
            const uint32_t corners[] = {at, at + 1, at + pitch + 1, at + pitch, at};
            for (size_t side = 0; side < 4; side++) {
                *to++ = GUINT32_TO_LE(corners[side + 1]);
                *to++ = GUINT32_TO_LE(corners[side]);
                *to++ = GUINT32_TO_LE(at + width);
            }
        }
        FELL_TRY(fell_output_write(m->export->output, row, (size_t)(to - row) * sizeof *row, err));
    }
    return FELL_OK;
}

static char *describe(const mesher *m, int vertices, int indices)
{
    const int vertex_bytes = vertices * (int)sizeof(vertex);
    const int index_bytes = indices * (int)sizeof(uint32_t);
    json_t *accessors = json_pack(
        "[{si si si ss s[fff] s[fff]} {si si si si ss} {si si si si ss sb} {si si si ss}]",
        "bufferView", 0, "componentType", GL_FLOAT, "count", vertices, "type", "VEC3",          //
        "min", (double)m->min[0], (double)m->min[1], (double)m->min[2],                         //
        "max", (double)m->max[0], (double)m->max[1], (double)m->max[2],                         //
        "bufferView", 0, "byteOffset", (int)offsetof(vertex, normal),                           //
        "componentType", GL_FLOAT, "count", vertices, "type", "VEC3",                           //
        "bufferView", 0, "byteOffset", (int)offsetof(vertex, color),                            //
        "componentType", GL_UNSIGNED_SHORT, "count", vertices, "type", "VEC4", "normalized", 1, //
        "bufferView", 1, "componentType", GL_UNSIGNED_INT, "count", indices, "type", "SCALAR");
    json_t *views = json_pack("[{si si si si} {si si si si}]",                              //
                              "buffer", 0, "byteLength", vertex_bytes,                      //
                              "byteStride", (int)sizeof(vertex), "target", GL_ARRAY_BUFFER, //
                              "buffer", 0, "byteOffset", vertex_bytes,                      //
                              "byteLength", index_bytes, "target", GL_ELEMENT_ARRAY_BUFFER);
    json_t *root =
        json_loads("{\"asset\": {\"version\": \"2.0\", \"generator\": \"fellmap\"},"
                   " \"scene\": 0, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"name\": "
                   "\"Land\", \"mesh\": 0}],"
                   " \"materials\": [{\"pbrMetallicRoughness\": {\"metallicFactor\": 0}}],"
                   " \"meshes\": [{\"primitives\": [{\"indices\": 3, \"material\": 0,"
                   " \"attributes\": {\"POSITION\": 0, \"NORMAL\": 1, \"COLOR_0\": 2}}]}]}",
                   0, NULL);
    json_object_set_new(root, "accessors", accessors);
    json_object_set_new(root, "bufferViews", views);
    json_object_set_new(root, "buffers",
                        json_pack("[{si}]", "byteLength", vertex_bytes + index_bytes));

    char *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

static fell_status write_words(fell_output *output, const uint32_t *words, size_t count,
                               fell_error *err)
{
    for (size_t i = 0; i < count; i++)
        FELL_TRY(fell_output_write(output, &(uint32_t){GUINT32_TO_LE(words[i])}, 4, err));
    return FELL_OK;
}

static fell_status write_mesh(const mesher *m, fell_error *err)
{
    fell_output *output = m->export->output;
    const size_t tiles = (m->width - 1) * (m->height - 1);
    const size_t vertices = m->width * m->height + tiles + m->faces->len;
    const size_t indices = tiles * INDICES_PER_TILE + (size_t)m->faces->len / 4 * 6;
    const size_t data = vertices * sizeof(vertex) + indices * sizeof(uint32_t);
    g_autofree char *json = describe(m, (int)vertices, (int)indices);
    g_autoptr(GString) text = g_string_new(json);
    while (text->len % 4)
        g_string_append_c(text, ' ');

    const uint32_t head[] = {0x46546C67 /* glTF */, 2, (uint32_t)(28 + text->len + data),
                             (uint32_t)text->len, 0x4E4F534A /* JSON */};
    const uint32_t tail[] = {(uint32_t)data, 0x004E4942 /* BIN */};
    FELL_TRY(write_words(output, head, G_N_ELEMENTS(head), err));
    FELL_TRY(fell_output_write(output, text->str, text->len, err));
    FELL_TRY(write_words(output, tail, G_N_ELEMENTS(tail), err));
    FELL_TRY(write_vertices(m, err));
    FELL_TRY(write_triangles(m, err));
    for (uint32_t at = (uint32_t)vertices - m->faces->len; at < vertices; at += 4)
        FELL_TRY(write_words(output, (const uint32_t[]){at, at + 1, at + 2, at, at + 2, at + 3}, 6,
                             err));
    return FELL_OK;
}

/* A plane at the mesh's size. `extra` is 1 for one at vertices. */
static fell_status fetch(const fell_export *export, fell_plane plane, int32_t extra,
                         uint16_t **values, fell_error *err)
{
    const fell_rect cells = export->cells;
    const fell_surface part =
        fell_surface_of(export->writing->view, plane,
                        (fell_rect){cells.x, cells.y, cells.width + extra, cells.height + extra});
    const fell_rect all = {0, 0, export->samples.width - 1 + extra,
                           export->samples.height - 1 + extra};
    const fell_surface fitted = fell_surface_resampled(&part, all.width, all.height);
    return fell_surface_fetch(&fitted, all, values, err);
}

fell_status fell_export_mesh(const fell_export *export, fell_error *err)
{
    const fell_view *view = export->writing->view;
    const fell_rect all = {0, 0, export->samples.width, export->samples.height};
    if ((int64_t)(all.width - 1) * (all.height - 1) > MAX_SIDE * MAX_SIDE) {
        fell_error_set(err, FELL_ERROR_LIMIT, "a mesh of %dx%d tiles is past the limit of %d tiles",
                       all.width - 1, all.height - 1, MAX_SIDE * MAX_SIDE);
        fell_error_advise(err, FELL_HINT_PICK_REGION, "pick a region, or resample the map");
        return FELL_ERROR_LIMIT;
    }

    g_autofree uint16_t *heights = NULL;
    g_autofree uint16_t *water = NULL;
    g_autofree uint16_t *terrain = NULL;
    g_autofree uint32_t *colors = g_new(uint32_t, fell_view_palette_size(view));
    FELL_TRY(fell_surface_fetch(&export->samples, all, &heights, err));
    if (fell_view_has_plane(view, FELL_PLANE_WATER))
        FELL_TRY(fetch(export, FELL_PLANE_WATER, 1, &water, err));
    if (!fell_view_has_one_terrain(view))
        FELL_TRY(fetch(export, FELL_PLANE_TERRAIN, 0, &terrain, err));
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        colors[i] =
            fell_terrain_set_describe(export->writing->options->picture.terrain, &entry).color;
    }

    mesher m = {export, (size_t)all.width, (size_t)all.height, {UINT16_MAX, 0}, heights,
                water,  terrain,           .colors = colors};
    fell_extremes_add(&m.extremes, heights, m.width * m.height);
    for (size_t i = 0; i < G_N_ELEMENTS(m.linear); i++)
        m.linear[i] = GUINT16_TO_LE((uint16_t)(UINT16_MAX * pow((double)i / UINT8_MAX, 2.2)));

    g_autoptr(GArray) faces = g_array_new(FALSE, FALSE, sizeof(vertex));
    m.faces = faces;
    m.min[1] = meters_of(m.extremes.lowest);
    m.max[0] = (float)(all.width - 1) * FELL_TILE_METERS;
    m.max[1] = meters_of(m.extremes.highest);
    m.max[2] = (float)(all.height - 1) * FELL_TILE_METERS;
    FELL_TRY(fell_view_beams(export->ctx, view, export->cells, add_beam, &m, err));
    return write_mesh(&m, err);
}
