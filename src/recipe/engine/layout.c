/* How large the map is, on which grid, and how the recipe's pixels lie on it. */
#include "map/header.h"
#include "recipe/engine/mapgen.h"

enum {
    SAMPLED_HEXES = 64, /* Along the longer side, unless a size is given. */
    LAND_PER_CELL = 8,  /* Vertices, where a recipe's own size is too small for land. */
    MAX_LAND = 2048,    /* The same at most. */
    MAX_SAMPLES = 1 << 24,
};

static fell_point size_of(const fell_view *view)
{
    const bool has_heights = fell_view_has_plane(view, FELL_PLANE_HEIGHT);
    const fell_rect all =
        fell_view_bounds(view, has_heights ? FELL_PLANE_HEIGHT : FELL_PLANE_TERRAIN);
    const int32_t border = has_heights ? 0 : fell_view_border(view);
    return (fell_point){all.width - 2 * border, all.height - 2 * border};
}

static fell_point scaled(fell_vec2 shape, float factor, int32_t min)
{
    return (fell_point){fell_clamp(llroundf(shape.x * factor), min, FELL_MAX_SIDE),
                        fell_clamp(llroundf(shape.y * factor), min, FELL_MAX_SIDE)};
}

static fell_point choose_size(const fell_mapgen *m)
{
    const fell_generate_options *options = &m->options;
    const fell_recipe_facts *facts = &m->recipe->facts;
    if (options->width || options->height)
        return (fell_point){options->width, options->height};
    const fell_point size = options->base    ? size_of(options->base)
                            : facts->width   ? (fell_point){facts->width, facts->height}
                            : m->has_heights ? (fell_point){512, 512}
                                             : (fell_point){100, 50};
    if (!m->has_heights || options->grid != FELL_GRID_HEX ||
        (facts->grid == FELL_GRID_HEX && !options->base && facts->width))
        return size;
    const fell_vec2 shape = {(float)size.x / FELL_HEX_COLUMN, (float)size.y};
    return scaled(shape, fell_minf(SAMPLED_HEXES / fell_maxf(shape.x, shape.y), 1), 1);
}

static fell_status check_base(const fell_mapgen *m, fell_error *err)
{
    const fell_view *base = m->options.base;
    if (!base)
        return FELL_OK;

    const fell_point size = size_of(base);
    const bool is_land = fell_view_has_plane(base, FELL_PLANE_HEIGHT);
    if (!is_land && m->has_heights)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the recipe has height layers, so its base needs heights too");
    if (!m->is_sampled && (size.x != m->options.width || size.y != m->options.height ||
                           fell_view_grid(base) != m->options.grid))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the map keeps the grid of its base, and its size of %dx%d", size.x,
                         size.y);
    return FELL_OK;
}

fell_lattice fell_mapgen_lattice(const fell_mapgen *m, fell_grid grid, int32_t width,
                                 int32_t height, bool is_vertices)
{
    const fell_vec2 pitch = {m->extent.x / (float)(width - is_vertices),
                             m->extent.y / (float)(height - is_vertices)};
    const fell_vec2 first = {is_vertices ? 0 : pitch.x / 2,
                             is_vertices ? 0 : pitch.y * (grid == FELL_GRID_HEX ? 0.75F : 0.5F)};
    return (fell_lattice){grid, is_vertices, width, height, first, pitch};
}

/* The space has the shape of the finished map, and the area that the recipe states. */
static void lay_space(fell_mapgen *m, fell_point cells)
{
    const fell_recipe_facts *facts = &m->recipe->facts;
    const float column = m->options.grid == FELL_GRID_HEX ? FELL_HEX_COLUMN : 1;
    const fell_vec2 shape = {(float)cells.x * column, (float)cells.y};
    const fell_point ring = {cells.x - m->options.width, cells.y - m->options.height};
    fell_vec2 stated = {(float)cells.x, (float)cells.y};
    if (facts->width)
        stated = (fell_vec2){(float)(facts->width + (m->has_heights ? 0 : ring.x)),
                             (float)(facts->height + (m->has_heights ? 0 : ring.y))};

    const bool is_in_columns = !m->has_heights || !facts->width || facts->grid == FELL_GRID_HEX;
    const float zoom =
        sqrtf(shape.x * shape.y / (stated.x * (is_in_columns ? column : 1) * stated.y));
    m->extent = (fell_vec2){shape.x / zoom, shape.y / zoom};
    m->stretch = (fell_vec2){m->extent.x / stated.x, m->extent.y / stated.y};
    m->target = fell_mapgen_lattice(m, m->options.grid, cells.x, cells.y, false);

    const float longer = fell_maxf(m->extent.x, m->extent.y);
    const float factor =
        fell_minf(m->extent.x, m->extent.y) >= FELL_MIN_VERTEX_SIDE - 1 ? 1 : LAND_PER_CELL;
    m->world = m->options.base ? size_of(m->options.base)
               : m->is_sampled
                   ? scaled(m->extent, fell_minf(factor, MAX_LAND / longer), FELL_MIN_VERTEX_SIDE)
                   : (fell_point){m->options.width, m->options.height};
}

fell_status fell_mapgen_lay_out(fell_mapgen *m, fell_error *err)
{
    fell_generate_options *options = &m->options;
    const fell_view *base = options->base;
    const bool base_is_land = base && fell_view_has_plane(base, FELL_PLANE_HEIGHT);
    m->has_heights = m->recipe->facts.has_heights || base_is_land;
    if (!options->has_grid)
        options->grid = base && !base_is_land ? fell_view_grid(base) : m->recipe->facts.grid;
    if (options->grid != FELL_GRID_SQUARE && options->grid != FELL_GRID_HEX)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no grid %d", (int)options->grid);

    const fell_point size = choose_size(m);
    options->width = size.x;
    options->height = size.y;
    FELL_TRY(fell_header_check_size(&(fell_header){0}, size.x, size.y, err));
    m->is_sampled = m->has_heights && (options->is_flat || options->grid == FELL_GRID_HEX ||
                                       fell_min(size.x, size.y) < FELL_MIN_VERTEX_SIDE);
    FELL_TRY(check_base(m, err));
    if (m->is_sampled && (int64_t)size.x * size.y > MAX_SAMPLES)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "land is sampled down to at most %d cells, as in 4096x4096", MAX_SAMPLES);

    const int32_t ring = base && !base_is_land              ? 2 * fell_view_border(base)
                         : options->grid == FELL_GRID_HEX   ? 2
                         : m->has_heights && !m->is_sampled ? -1
                                                            : 0;
    FELL_TRY(fell_header_check_size(&(fell_header){0}, size.x + ring, size.y + ring, err));
    lay_space(m, (fell_point){size.x + ring, size.y + ring});
    return fell_mapgen_find_images(m, err);
}
