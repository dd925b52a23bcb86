/* Applying the rules to a whole map. */
#include "assets/wesnoth/graphics/match_grid.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/work.h>

#include <assert.h>
#include <string.h>

enum {
    MARGIN = 2, /* From the corner of the grid to the first playable hex. */
    MAX_MATCHES = 1 << 26,
};

static void free_code(void *data)
{
    fell_hex_code *code = data;
    g_free(code->terrain);
    g_free(code->overlay);
    g_free(code);
}

static uint32_t code_of(fell_match_grid *grid, const fell_palette_entry *entry)
{
    const fell_entry_text name = fell_entry_join(entry);
    fell_hex_code *code = g_hash_table_lookup(grid->code_names, name.text);
    if (code)
        return code->number;

    code = g_memdup2(&(fell_hex_code){g_strdup(entry->terrain), g_strdup(entry->overlay),
                                      grid->code_list->len, 0},
                     sizeof *code);
    g_ptr_array_add(grid->code_list, code);
    g_hash_table_insert(grid->code_names, g_strdup(name.text), code);

    const GPtrArray *patterns = grid->table->patterns;
    for (size_t i = 0; i < patterns->len; i++)
        g_byte_array_append(grid->pattern_hits,
                            &(uint8_t){fell_pattern_matches(patterns->pdata[i], entry)}, 1);
    return code->number;
}

static int in_visiting_order(const void *a, const void *b)
{
    const fell_hex_code *first = *(fell_hex_code *const *)a;
    const fell_hex_code *second = *(fell_hex_code *const *)b;
    const int bases = strcmp(first->terrain, second->terrain);
    const int bare = !*first->overlay - !*second->overlay;
    return bases ? bases : bare ? bare : strcmp(first->overlay, second->overlay);
}

static void rank_codes(fell_match_grid *grid)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, grid->code_list, NULL, NULL);
    g_ptr_array_sort(sorted, in_visiting_order);
    for (uint32_t rank = 0; rank < sorted->len; rank++)
        ((fell_hex_code *)sorted->pdata[rank])->rank = rank;
}

fell_status fell_match_grid_read(fell_match_grid *grid, const fell_view *view, uint32_t **codes,
                                 fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    g_autofree uint16_t *values = g_new(uint16_t, (size_t)all.width * (size_t)all.height);
    FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, all, values, (size_t)all.width, err));

    g_autofree uint32_t *known = g_new0(uint32_t, fell_view_palette_size(view));
    const guint old_count = grid->code_list->len;
    *codes = g_new0(uint32_t, (size_t)grid->width * (size_t)grid->height);
    const uint16_t *value = values;
    for (int32_t y = 0; y < all.height; y++) {
        for (int32_t x = 0; x < all.width; x++, value++) {
            if (!known[*value]) {
                const fell_palette_entry entry = fell_view_palette_entry(view, *value);
                known[*value] = code_of(grid, &entry);
            }
            (*codes)[(x + 1) * grid->height + y + 1] = known[*value];
        }
    }

    if (grid->code_list->len > old_count)
        rank_codes(grid);
    return FELL_OK;
}

uint32_t fell_match_grid_pivot(const fell_match_grid *grid, const fell_graphics_rule *rule)
{
    const fell_rule_cell *cells = grid->table->cells;
    assert(rule->cells.first < rule->cells.end);
    uint32_t best = rule->cells.first;
    for (uint32_t i = best + 1; i < rule->cells.end; i++)
        if (grid->counts[cells[i].pattern] < grid->counts[cells[best].pattern])
            best = i;
    return best;
}

bool fell_match_grid_terrain_fits(const fell_match_grid *grid, const fell_graphics_rule *rule,
                                  fell_hex_pos anchor)
{
    for (uint32_t i = rule->cells.first; i < rule->cells.end; i++) {
        const fell_rule_cell *cell = &grid->table->cells[i];
        const uint32_t hex = fell_match_grid_hex(grid, anchor, cell);
        if (hex == FELL_NO_HEX || !fell_match_grid_code_fits(grid, grid->codes[hex], cell->pattern))
            return false;
    }
    return true;
}

/* The column and row, counted from the first playable hex. */
static fell_point place_of(fell_hex_pos pos)
{
    return (fell_point){pos.x - MARGIN, (pos.half - (pos.x & 1)) / 2 - MARGIN};
}

uint32_t fell_rule_noise(const fell_graphics_rule *rule, fell_hex_pos anchor)
{
    const fell_point place = place_of(anchor);
    const uint32_t a = ((uint32_t)place.x + 92872973) ^ 918273;
    const uint32_t b = ((uint32_t)place.y + 1672517) ^ 128123;
    const uint32_t c = (rule->hash + 127390) ^ 13923787;
    const uint32_t sum = a * b * c + a * b + b * c + a * c + a + b + c;
    return sum * sum;
}

bool fell_rule_allows(const fell_graphics_rule *rule, fell_hex_pos anchor)
{
    const fell_point place = place_of(anchor);
    if (rule->is_fixed && (place.x != rule->place.x || place.y != rule->place.y))
        return false;
    if ((rule->step.x > 1 && place.x % rule->step.x) ||
        (rule->step.y > 1 && place.y % rule->step.y))
        return false;
    return rule->probability == 100 ||
           fell_rule_noise(rule, anchor) % 100 <= (uint32_t)rule->probability;
}

static bool has_flag_from(const fell_match_grid *grid, uint32_t hex, uint32_t latest, uint32_t flag)
{
    const uint64_t bit = fell_flag_bit(flag);
    for (uint32_t at = grid->flag_bits[hex] & bit ? latest : 0; at;) {
        const fell_match *match = fell_match_at(grid, at);
        const fell_rule_cell *cell = &grid->table->cells[match->cell];
        for (uint32_t i = cell->set_flag.first; cell->flag_bits & bit && i < cell->set_flag.end;
             i++)
            if (grid->table->flags[i] == flag)
                return true;
        at = match->next;
    }
    return false;
}

bool fell_match_grid_has_flag(const fell_match_grid *grid, uint32_t hex, uint32_t flag)
{
    return has_flag_from(grid, hex, grid->lists[hex], flag);
}

bool fell_match_grid_flags_fit(const fell_match_grid *grid, uint32_t hex, uint32_t latest,
                               const fell_rule_cell *cell)
{
    for (uint32_t i = cell->no_flag.first; i < cell->no_flag.end; i++)
        if (has_flag_from(grid, hex, latest, grid->table->flags[i]))
            return false;
    for (uint32_t i = cell->has_flag.first; i < cell->has_flag.end; i++)
        if (!has_flag_from(grid, hex, latest, grid->table->flags[i]))
            return false;
    return true;
}

uint32_t fell_match_create(fell_match_grid *grid, uint32_t hex, uint32_t cell)
{
    uint32_t made = grid->free_matches;
    if (made) {
        grid->free_matches = fell_match_at(grid, made)->next;
    } else {
        made = grid->matches->len;
        g_array_set_size(grid->matches, made + 1);
    }
    fell_match_at(grid, made)->cell = cell;
    grid->flag_bits[hex] |= grid->table->cells[cell].flag_bits;
    return made;
}

void fell_match_link(fell_match_grid *grid, uint32_t match, uint32_t *link)
{
    fell_match_at(grid, match)->next = *link;
    *link = match;
}

void fell_match_remove(fell_match_grid *grid, uint32_t *link)
{
    assert(*link != 0);
    const uint32_t match = *link;
    *link = fell_match_at(grid, match)->next;
    fell_match_link(grid, match, &grid->free_matches);
}

static void add_match(fell_match_grid *grid, uint32_t hex, uint32_t cell)
{
    fell_match_link(grid, fell_match_create(grid, hex, cell), &grid->lists[hex]);
}

/* Applies a rule if its flags fit. The caller has checked its terrain, place and probability. */
static void apply(fell_match_grid *grid, const fell_graphics_rule *rule, fell_hex_pos anchor)
{
    const fell_rule_cell *cells = grid->table->cells;
    for (uint32_t i = rule->cells.first; i < rule->cells.end; i++) {
        const uint32_t hex = fell_match_grid_hex(grid, anchor, &cells[i]);
        assert(hex != FELL_NO_HEX);
        if (!fell_match_grid_flags_fit(grid, hex, grid->lists[hex], &cells[i]))
            return;
    }

    for (uint32_t i = rule->cells.first; i < rule->cells.end; i++)
        if (fell_cell_is_recorded(&cells[i]))
            add_match(grid, fell_match_grid_hex(grid, anchor, &cells[i]), i);
}

/*
 * The hexes in the order in which the game tries a rule on them: grouped by the rank of their code,
 * and by number within a group. A rule skips the groups whose code does not fit its pivot.
 */
typedef struct visit_order {
    uint32_t *codes;  /* The code of each rank. */
    uint32_t *starts; /* Where each rank starts in `positions`, and where the last one ends. */
    fell_hex_pos *positions;
} visit_order;

/* A counting sort by rank. It also counts the hexes that fit each pattern. */
static void sort_hexes(fell_match_grid *grid, const visit_order *order)
{
    const uint32_t size = (uint32_t)grid->width * (uint32_t)grid->height;
    for (uint32_t hex = 0; hex < size; hex++)
        order->starts[fell_match_grid_rank(grid, hex)] += fell_match_grid_is_visited(grid, hex);

    for (uint32_t code = 0; code < grid->code_list->len; code++) {
        const uint32_t rank = ((const fell_hex_code *)grid->code_list->pdata[code])->rank;
        order->codes[rank] = code;
        for (uint32_t pattern = 0; pattern < grid->table->patterns->len; pattern++)
            grid->counts[pattern] +=
                fell_match_grid_code_fits(grid, code, pattern) * order->starts[rank];
    }

    for (uint32_t rank = 0; rank < grid->code_list->len; rank++)
        order->starts[rank + 1] += order->starts[rank];
    for (uint32_t hex = size; hex-- > 0;)
        if (fell_match_grid_is_visited(grid, hex))
            order->positions[--order->starts[fell_match_grid_rank(grid, hex)]] =
                fell_match_grid_pos(grid, hex);
}

/* Returns false if there is no room for its matches. */
static bool apply_everywhere(fell_match_grid *grid, const visit_order *order, uint32_t number)
{
    const fell_graphics_rule *rule = &grid->table->rules[number];
    grid->pivots[number] = fell_match_grid_pivot(grid, rule);
    const fell_rule_cell *pivot = &grid->table->cells[grid->pivots[number]];

    for (uint32_t rank = 0; grid->counts[pivot->pattern] && rank < grid->code_list->len; rank++) {
        if (!fell_match_grid_code_fits(grid, order->codes[rank], pivot->pattern))
            continue;
        for (uint32_t i = order->starts[rank]; i < order->starts[rank + 1]; i++) {
            const fell_hex_pos anchor = fell_cell_anchor(pivot, order->positions[i]);
            if (!fell_match_grid_terrain_fits(grid, rule, anchor) ||
                !fell_rule_allows(rule, anchor))
                continue;
            if (grid->matches->len + (rule->cells.end - rule->cells.first) > MAX_MATCHES)
                return false;
            apply(grid, rule, anchor);
        }
    }
    return true;
}

static void flag_the_board(fell_match_grid *grid)
{
    for (int32_t x = 0; x < grid->width - 1; x++) {
        for (int32_t y = 0; y < grid->height - 1; y++) {
            const bool is_playable =
                MIN(x, y) >= MARGIN && x < grid->width - MARGIN && y < grid->height - MARGIN;
            add_match(grid, (uint32_t)(x * grid->height + y),
                      is_playable ? FELL_CELL_BOARD : FELL_CELL_BORDER);
        }
    }
}

fell_status fell_match_grid_build(fell_match_grid *grid, const fell_context *ctx,
                                  const fell_rule_table *table, const fell_view *view,
                                  fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const size_t size = (size_t)(all.width + 2) * (size_t)(all.height + 2);
    *grid = (fell_match_grid){
        .table = table,
        .width = all.width + 2,
        .height = all.height + 2,
        .lists = g_new0(uint32_t, size),
        .flag_bits = g_new0(uint64_t, size),
        .matches = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(fell_match)), 1),
        .code_list = g_ptr_array_new_with_free_func(free_code),
        .code_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .pattern_hits = g_byte_array_new(),
        .counts = g_new0(uint32_t, table->patterns->len),
        .pivots = g_new(uint32_t, table->rule_count),
    };

    code_of(grid, &(fell_palette_entry){.terrain = "", .overlay = ""});
    FELL_TRY(fell_match_grid_read(grid, view, &grid->codes, err));

    g_autofree uint32_t *codes = g_new0(uint32_t, grid->code_list->len);
    g_autofree uint32_t *starts = g_new0(uint32_t, grid->code_list->len + 1);
    g_autofree fell_hex_pos *positions = g_new0(fell_hex_pos, size);
    const visit_order order = {codes, starts, positions};
    sort_hexes(grid, &order);
    flag_the_board(grid);

    for (uint32_t rule = 0; rule < table->rule_count; rule++) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        if (!apply_everywhere(grid, &order, rule))
            return FELL_FAIL(err, FELL_ERROR_LIMIT,
                             "the graphics rules mark this map's hexes past the limit of %d times",
                             MAX_MATCHES);
        fell_context_progress(ctx, "rules", rule + 1, table->rule_count);
    }
    return FELL_OK;
}

void fell_match_grid_release(fell_match_grid *grid)
{
    g_free(grid->codes);
    g_free(grid->lists);
    g_free(grid->flag_bits);
    g_array_unref(grid->matches);
    g_ptr_array_unref(grid->code_list);
    g_hash_table_unref(grid->code_names);
    g_byte_array_unref(grid->pattern_hits);
    g_free(grid->counts);
    g_free(grid->pivots);
}
