/* Applying the rules to a whole map. */
#include "assets/wesnoth/graphics/field.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/work.h>

#include <string.h>

enum {
    MARGIN = 2, /* From the corner of the field to the first playable hex. */
    MOST_NOTES = 1 << 26,
};

static void free_code(void *data)
{
    fell_field_code *code = data;
    g_free(code->terrain);
    g_free(code->overlay);
    g_free(code);
}

static uint32_t code_of(fell_field *field, const fell_palette_entry *entry)
{
    const fell_entry_text name = fell_entry_join(entry);
    fell_field_code *code = g_hash_table_lookup(field->code_names, name.text);
    if (code)
        return code->number;
    code = g_memdup2(&(fell_field_code){g_strdup(entry->terrain), g_strdup(entry->overlay),
                                        field->code_list->len, 0},
                     sizeof *code);
    g_ptr_array_add(field->code_list, code);
    g_hash_table_insert(field->code_names, g_strdup(name.text), code);
    const GPtrArray *patterns = field->book->patterns;
    for (size_t i = 0; i < patterns->len; i++)
        g_byte_array_append(field->matches,
                            &(uint8_t){fell_pattern_matches(patterns->pdata[i], entry)}, 1);
    return code->number;
}

static int in_visiting_order(const void *a, const void *b)
{
    const fell_field_code *first = *(fell_field_code *const *)a;
    const fell_field_code *second = *(fell_field_code *const *)b;
    const int bases = strcmp(first->terrain, second->terrain);
    const int bare = !*first->overlay - !*second->overlay;
    return bases ? bases : bare ? bare : strcmp(first->overlay, second->overlay);
}

static void rank_codes(fell_field *field)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, field->code_list, NULL, NULL);
    g_ptr_array_sort(sorted, in_visiting_order);
    for (uint32_t rank = 0; rank < sorted->len; rank++)
        ((fell_field_code *)sorted->pdata[rank])->rank = rank;
}

fell_status fell_field_read(fell_field *field, const fell_view *view, uint32_t **codes,
                            fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    g_autofree uint16_t *values = g_new(uint16_t, (size_t)all.width * (size_t)all.height);
    FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, all, values, (size_t)all.width, err));
    g_autofree uint32_t *known = g_new0(uint32_t, fell_view_palette_size(view));
    const guint old_count = field->code_list->len;
    *codes = g_new0(uint32_t, (size_t)field->width * (size_t)field->height);
    const uint16_t *value = values;
    for (int32_t y = 0; y < all.height; y++) {
        for (int32_t x = 0; x < all.width; x++, value++) {
            if (!known[*value]) {
                const fell_palette_entry entry = fell_view_palette_entry(view, *value);
                known[*value] = code_of(field, &entry);
            }
            (*codes)[(x + 1) * field->height + y + 1] = known[*value];
        }
    }
    if (field->code_list->len > old_count)
        rank_codes(field);
    return FELL_OK;
}

uint32_t fell_field_pivot(const fell_field *field, const fell_book_rule *rule)
{
    const fell_book_cell *cells = field->book->cells;
    uint32_t best = rule->cells.first;
    for (uint32_t i = best + 1; i < rule->cells.end; i++)
        if (field->counts[cells[i].pattern] < field->counts[cells[best].pattern])
            best = i;
    return best;
}

bool fell_field_suits(const fell_field *field, const fell_book_rule *rule, fell_spot anchor)
{
    for (uint32_t i = rule->cells.first; i < rule->cells.end; i++) {
        const fell_book_cell *cell = &field->book->cells[i];
        const uint32_t hex = fell_field_hex(field, anchor, cell);
        if (hex == FELL_NO_HEX || !fell_field_matches(field, field->codes[hex], cell->pattern))
            return false;
    }
    return true;
}

/* From the first playable hex. */
static fell_point place_of(fell_spot spot)
{
    return (fell_point){spot.x - MARGIN, (spot.half - (spot.x & 1)) / 2 - MARGIN};
}

uint32_t fell_rule_noise(const fell_book_rule *rule, fell_spot anchor)
{
    const fell_point place = place_of(anchor);
    const uint32_t a = ((uint32_t)place.x + 92872973) ^ 918273;
    const uint32_t b = ((uint32_t)place.y + 1672517) ^ 128123;
    const uint32_t c = (rule->hash + 127390) ^ 13923787;
    const uint32_t sum = a * b * c + a * b + b * c + a * c + a + b + c;
    return sum * sum;
}

bool fell_rule_allows(const fell_book_rule *rule, fell_spot anchor)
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

static bool has_flag_from(const fell_field *field, uint32_t hex, uint32_t latest, uint32_t flag)
{
    const uint64_t sign = fell_flag_sign(flag);
    for (uint32_t at = field->signs[hex] & sign ? latest : 0; at;) {
        const fell_note *note = fell_field_note(field, at);
        const fell_book_cell *cell = &field->book->cells[note->cell];
        for (uint32_t i = cell->sets.first; cell->sign & sign && i < cell->sets.end; i++)
            if (field->book->flags[i] == flag)
                return true;
        at = note->next;
    }
    return false;
}

bool fell_field_has_flag(const fell_field *field, uint32_t hex, uint32_t flag)
{
    return has_flag_from(field, hex, field->lists[hex], flag);
}

bool fell_field_lets(const fell_field *field, uint32_t hex, uint32_t latest,
                     const fell_book_cell *cell)
{
    for (uint32_t i = cell->shuns.first; i < cell->shuns.end; i++)
        if (has_flag_from(field, hex, latest, field->book->flags[i]))
            return false;
    for (uint32_t i = cell->needs.first; i < cell->needs.end; i++)
        if (!has_flag_from(field, hex, latest, field->book->flags[i]))
            return false;
    return true;
}

uint32_t fell_field_make_note(fell_field *field, uint32_t hex, uint32_t cell)
{
    uint32_t made = field->spare_notes;
    if (made) {
        field->spare_notes = fell_field_note(field, made)->next;
    } else {
        made = field->notes->len;
        g_array_set_size(field->notes, made + 1);
    }
    fell_field_note(field, made)->cell = cell;
    field->signs[hex] |= field->book->cells[cell].sign;
    return made;
}

void fell_field_link_note(fell_field *field, uint32_t note, uint32_t *link)
{
    fell_field_note(field, note)->next = *link;
    *link = note;
}

void fell_field_remove_note(fell_field *field, uint32_t *link)
{
    const uint32_t note = *link;
    *link = fell_field_note(field, note)->next;
    fell_field_link_note(field, note, &field->spare_notes);
}

static void add_note(fell_field *field, uint32_t hex, uint32_t cell)
{
    fell_field_link_note(field, fell_field_make_note(field, hex, cell), &field->lists[hex]);
}

/* Applies a rule that suits and is allowed, if the flags let it. */
static void apply(fell_field *field, const fell_book_rule *rule, fell_spot anchor)
{
    const fell_book_cell *cells = field->book->cells;
    for (uint32_t i = rule->cells.first; i < rule->cells.end; i++) {
        const uint32_t hex = fell_field_hex(field, anchor, &cells[i]);
        if (!fell_field_lets(field, hex, field->lists[hex], &cells[i]))
            return;
    }
    for (uint32_t i = rule->cells.first; i < rule->cells.end; i++)
        if (fell_cell_is_noted(&cells[i]))
            add_note(field, fell_field_hex(field, anchor, &cells[i]), i);
}

/* The hexes that rules visit, code by code. */
typedef struct tour {
    uint32_t *codes;  /* By rank. */
    uint32_t *starts; /* For each rank, and one more. */
    fell_spot *spots;
} tour;

static void plan_tour(fell_field *field, const tour *t)
{
    const uint32_t size = (uint32_t)field->width * (uint32_t)field->height;
    for (uint32_t hex = 0; hex < size; hex++)
        t->starts[fell_field_rank(field, hex)] += fell_field_is_visited(field, hex);
    for (uint32_t code = 0; code < field->code_list->len; code++) {
        const uint32_t rank = ((const fell_field_code *)field->code_list->pdata[code])->rank;
        t->codes[rank] = code;
        for (uint32_t pattern = 0; pattern < field->book->patterns->len; pattern++)
            field->counts[pattern] += fell_field_matches(field, code, pattern) * t->starts[rank];
    }
    for (uint32_t rank = 0; rank < field->code_list->len; rank++)
        t->starts[rank + 1] += t->starts[rank];
    for (uint32_t hex = size; hex-- > 0;)
        if (fell_field_is_visited(field, hex))
            t->spots[--t->starts[fell_field_rank(field, hex)]] = fell_field_spot(field, hex);
}

/* Returns false if there is no room for its notes. */
static bool apply_everywhere(fell_field *field, const tour *t, uint32_t number)
{
    const fell_book_rule *rule = &field->book->rules[number];
    field->pivots[number] = fell_field_pivot(field, rule);
    const fell_book_cell *pivot = &field->book->cells[field->pivots[number]];
    for (uint32_t rank = 0; field->counts[pivot->pattern] && rank < field->code_list->len; rank++) {
        if (!fell_field_matches(field, t->codes[rank], pivot->pattern))
            continue;
        for (uint32_t i = t->starts[rank]; i < t->starts[rank + 1]; i++) {
            const fell_spot anchor = fell_cell_anchor(pivot, t->spots[i]);
            if (!fell_field_suits(field, rule, anchor) || !fell_rule_allows(rule, anchor))
                continue;
            if (field->notes->len + (rule->cells.end - rule->cells.first) > MOST_NOTES)
                return false;
            apply(field, rule, anchor);
        }
    }
    return true;
}

static void flag_the_board(fell_field *field)
{
    for (int32_t x = 0; x < field->width - 1; x++) {
        for (int32_t y = 0; y < field->height - 1; y++) {
            const bool is_playable =
                MIN(x, y) >= MARGIN && x < field->width - MARGIN && y < field->height - MARGIN;
            add_note(field, (uint32_t)(x * field->height + y),
                     is_playable ? FELL_CELL_BOARD : FELL_CELL_BORDER);
        }
    }
}

fell_status fell_field_build(fell_field *field, const fell_context *ctx, const fell_book *book,
                             const fell_view *view, fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const size_t size = (size_t)(all.width + 2) * (size_t)(all.height + 2);
    *field = (fell_field){
        .book = book,
        .width = all.width + 2,
        .height = all.height + 2,
        .lists = g_new0(uint32_t, size),
        .signs = g_new0(uint64_t, size),
        .notes = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(fell_note)), 1),
        .code_list = g_ptr_array_new_with_free_func(free_code),
        .code_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .matches = g_byte_array_new(),
        .counts = g_new0(uint32_t, book->patterns->len),
        .pivots = g_new(uint32_t, book->rule_count),
    };
    code_of(field, &(fell_palette_entry){.terrain = "", .overlay = ""});
    FELL_TRY(fell_field_read(field, view, &field->codes, err));
    g_autofree uint32_t *codes = g_new0(uint32_t, field->code_list->len);
    g_autofree uint32_t *starts = g_new0(uint32_t, field->code_list->len + 1);
    g_autofree fell_spot *spots = g_new0(fell_spot, size);
    const tour t = {codes, starts, spots};
    plan_tour(field, &t);
    flag_the_board(field);
    for (uint32_t rule = 0; rule < book->rule_count; rule++) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        if (!apply_everywhere(field, &t, rule))
            return FELL_FAIL(err, FELL_ERROR_LIMIT,
                             "the graphics rules mark this map's hexes past the limit of %d times",
                             MOST_NOTES);
        fell_context_progress(ctx, "rules", rule + 1, book->rule_count);
    }
    return FELL_OK;
}

void fell_field_release(fell_field *field)
{
    g_free(field->codes);
    g_free(field->lists);
    g_free(field->signs);
    g_array_unref(field->notes);
    g_ptr_array_unref(field->code_list);
    g_hash_table_unref(field->code_names);
    g_byte_array_unref(field->matches);
    g_free(field->counts);
    g_free(field->pivots);
}
