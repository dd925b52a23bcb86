#include "assets/wesnoth/graphics/rule_table.h"

#include "assets/wesnoth/graphics/names.h"
#include "assets/wesnoth/graphics/parsed_rule.h"

#include <fellmap/terrain.h>

#include <string.h>

enum {
    MAX_ENTRIES = 1 << 22,   /* In all arrays. The core has a thirtieth of that. */
    BYTES_FOR_AN_ENTRY = 64, /* Names count too, since brackets, turns and cells multiply them. */
    HASH_OF_NOTHING = 105533,
    BASE_LAYER = -1000,
};

enum {
    RULES,
    CELLS,
    IMAGES,
    VARIANTS,
    FRAMES,
    FLAGS,
    ARRAY_COUNT,
};

/* The rules of one tag, or of one call of a macro. */
typedef struct rule_statement {
    fell_slice place;
    char *missing; /* The first image without a file. */
    bool has_art;
} rule_statement;

/*
 * Builds the table. A short text can expand to a huge one, so all that is built counts toward
 * `spent`, and binding stops when that reaches MAX_ENTRIES.
 */
typedef struct binder {
    GArray *arrays[ARRAY_COUNT];
    GPtrArray *patterns;
    GHashTable *pattern_numbers, *flag_numbers;
    GHashTable *first_frames; /* From a list to the first of its frames that has a file, or NULL. */
    fell_image_cache *image_cache;
    size_t spent;
    rule_statement statement;
    /* What is being bound: */
    const fell_parsed_rule *parsed;
    size_t longest_rotation;
    int turn;
    uint32_t hash;
    const fell_attribute *name;
    const fell_frame *frame;
    const char *time; /* Of day, or NULL. */
    const fell_view *only_for;
    GByteArray *pattern_fits; /* For each pattern, whether any terrain of that map fits it. */
} binder;

static uint32_t end_of(const binder *b, int array)
{
    return b->arrays[array]->len;
}

static void append(binder *b, int array, const void *entry)
{
    if (b->spent++ < MAX_ENTRIES)
        g_array_append_vals(b->arrays[array], entry, 1);
}

/* Counts text toward the limit. False once that is reached. */
static bool charge(binder *b, uint64_t bytes)
{
    b->spent += (size_t)MIN(bytes / BYTES_FOR_AN_ENTRY, MAX_ENTRIES);
    return b->spent < MAX_ENTRIES;
}

/* Charges beforehand for the text with each '@' and `letter` grown by `growth` bytes. */
static bool charge_replacing(binder *b, const char *text, char letter, size_t growth)
{
    uint64_t bytes = 0;
    for (const char *at = text; *at; at++)
        bytes += 1 + (at[0] == '@' && at[1] == letter ? growth : 0);
    return charge(b, bytes);
}

static uint32_t number_of(GHashTable *numbers, const char *name)
{
    const uint32_t *known = g_hash_table_lookup(numbers, name);
    const uint32_t number = known ? *known : g_hash_table_size(numbers);
    if (!known)
        g_hash_table_insert(numbers, g_strdup(name), g_memdup2(&number, sizeof number));
    return number;
}

/* The ring around a map has no terrain. */
static bool fits_any(const fell_pattern *pattern, const fell_view *view)
{
    bool fits = !pattern || !view ||
                fell_pattern_matches(pattern, &(fell_palette_entry){.terrain = "", .overlay = ""});
    for (size_t i = 0; !fits && i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        fits = fell_pattern_matches(pattern, &entry);
    }
    return fits;
}

static uint32_t pattern_of(binder *b, const char *text)
{
    charge(b, strlen(text));
    const uint32_t number = number_of(b->pattern_numbers, text);
    fell_pattern *pattern;
    if (number == b->patterns->len) {
        if (fell_pattern_parse(NULL, text, true, &pattern, NULL) != FELL_OK)
            b->spent = MAX_ENTRIES;
        g_ptr_array_add(b->patterns, pattern);
        g_byte_array_append(b->pattern_fits, &(uint8_t){fits_any(pattern, b->only_for)}, 1);
    }
    return number;
}

static fell_range bind_flag(binder *b, const char *name)
{
    append(b, FLAGS, &(uint32_t){number_of(b->flag_numbers, name)});
    return (fell_range){end_of(b, FLAGS) - 1, end_of(b, FLAGS)};
}

/* Brackets come first, as in "edge-@R[0~2]". */
static bool add_flag(void *user, const char *name)
{
    binder *b = user;
    if (!charge_replacing(b, name, 'R', b->longest_rotation))
        return false;
    g_autofree char *turned = fell_names_turn(name, b->parsed->rotations, b->turn);
    bind_flag(b, turned);
    return b->spent < MAX_ENTRIES;
}

static void add_flags(binder *b, const fell_tag *tag, const char *key)
{
    const char *list = fell_tag_text(tag, key);
    if (charge(b, strlen(list)))
        fell_names_each(list, add_flag, b);
}

/* Those of the rule itself count for each cell. `other_key` may be NULL. */
static fell_range bind_flags(binder *b, const GPtrArray *tiles, const char *key,
                             const char *other_key)
{
    const uint32_t first = end_of(b, FLAGS);
    for (size_t i = 0; i <= tiles->len; i++) {
        const fell_tag *tag = i < tiles->len ? tiles->pdata[i] : b->parsed->tag;
        add_flags(b, tag, key);
        if (other_key)
            add_flags(b, tag, other_key);
    }
    return (fell_range){first, end_of(b, FLAGS)};
}

static bool try_frame(void *user, const char *name)
{
    binder *b = user;
    g_autofree char *path =
        g_strdup_printf("terrain/%.*s", (int)(fell_find_outside_brackets(name, ':') - name), name);
    const fell_slice origin = fell_expansion_origin(&b->parsed->tree->expansion, b->name->offset);
    b->frame = fell_image_cache_frame(b->image_cache, path, origin);

    fell_error fault;
    if (b->frame && b->parsed->problems &&
        fell_image_cache_check(b->image_cache, path, &fault) != FELL_OK)
        fell_parsed_rule_warn(b->parsed, b->name->offset, "%s", fault.message);
    if (!b->frame && !b->statement.missing)
        b->statement.missing = g_strndup(path, strcspn(path, "~"));
    return !b->frame && charge(b, BYTES_FOR_AN_ENTRY + strlen(name));
}

static const fell_frame *first_frame(binder *b, const char *list)
{
    const fell_frame *known = g_hash_table_lookup(b->first_frames, list);
    if (known)
        return known;
    b->frame = NULL;
    fell_names_each(list, try_frame, b);
    if (b->frame)
        g_hash_table_insert(b->first_frames, g_strdup(list), (void *)b->frame);
    return b->frame;
}

static uint32_t hash_of(const char *name)
{
    uint32_t hash = 0;
    for (; *name; name++)
        hash = (hash << 9 | hash >> 23) ^ (uint8_t)*name;
    return hash;
}

/* False if it has no file. A variant for another time of day is not kept. */
static bool bind_variant(binder *b, const fell_tag *tag, const char *variations)
{
    b->name = fell_tag_find(tag, "name");
    if (!b->name || !*b->name->value) {
        fell_parsed_rule_warn(b->parsed, tag->offset, "this [%s] has no name", tag->name);
        return false;
    }

    if (!charge_replacing(b, b->name->value, 'R', b->longest_rotation))
        return false;
    g_autofree char *name = fell_names_turn(b->name->value, b->parsed->rotations, b->turn);
    b->hash += hash_of(name);

    fell_variant variant = {.frames.first = end_of(b, FRAMES)};
    const bool varies = strstr(name, "@V") != NULL;
    if (varies && !*variations) {
        fell_parsed_rule_warn(b->parsed, b->name->offset,
                              "this name has @V, but its [image] has no variations");
        return false;
    }

    for (const char *rest = variations; b->spent < MAX_ENTRIES; rest++) {
        g_autofree char *variation = g_strndup(rest, strcspn(rest, ";"));
        rest += strlen(variation);
        if (!charge_replacing(b, name, 'V', strlen(variation)))
            break;
        g_auto(GStrv) parts = g_strsplit(name, "@V", -1);
        g_autofree char *list = g_strjoinv(variation, parts);
        const fell_frame *frame = first_frame(b, list);
        if (frame)
            append(b, FRAMES, &frame);
        if (!frame || !*rest || !varies)
            break;
    }
    variant.frames.end = end_of(b, FRAMES);

    variant.has_flag.first = end_of(b, FLAGS);
    const bool is_variant = strcmp(tag->name, "variant") == 0;
    if (is_variant)
        add_flags(b, tag, "has_flag");
    variant.has_flag.end = end_of(b, FLAGS);
    g_auto(GStrv) times = fell_wml_split(is_variant ? fell_tag_text(tag, "tod") : "");
    if (!*times || (b->time && g_strv_contains((const char *const *)times, b->time)))
        append(b, VARIANTS, &variant);
    return variant.frames.end > variant.frames.first;
}

static bool bind_image(binder *b, const fell_parsed_image *from, fell_point place)
{
    fell_rule_image image = {
        .layer = fell_parsed_rule_number(b->parsed, from->tag, "layer", 0),
        .depth = fell_base_depth(from->base, b->turn),
        .variants.first = end_of(b, VARIANTS),
    };

    if (from->is_large) {
        fell_point center = {0, 0};
        const bool is_centered = fell_parsed_rule_point(b->parsed, from->tag, "center", &center);
        const fell_point corner = fell_cell_pixels(place);
        image.cut = (fell_cut){corner.x - center.x, corner.y - center.y, is_centered};
    }

    const char *variations = fell_tag_text(from->tag, "variations");
    g_autoptr(GPtrArray) variants = fell_tag_children(from->tag, "variant");
    g_ptr_array_add(variants, (void *)from->tag);
    for (size_t i = 0; i < variants->len; i++)
        if (!bind_variant(b, variants->pdata[i], variations))
            return false;
    image.variants.end = end_of(b, VARIANTS);
    append(b, IMAGES, &image);
    return true;
}

static bool bind_cell(binder *b, const fell_parsed_cell *from, fell_point place)
{
    fell_rule_cell cell = {
        .offset = {place.x, 2 * place.y + place.x % 2},
        .rule = end_of(b, RULES),
        .images.first = end_of(b, IMAGES),
    };

    for (size_t i = 0; i < from->images->len; i++)
        if (!bind_image(b, &g_array_index(from->images, fell_parsed_image, i), place))
            return false;
    cell.images.end = from->is_hidden ? cell.images.first : end_of(b, IMAGES);

    cell.pattern = pattern_of(b, from->type);
    cell.has_flag = bind_flags(b, from->tiles, "has_flag", NULL);
    cell.no_flag = bind_flags(b, from->tiles, "no_flag", "set_no_flag");
    cell.set_flag = bind_flags(b, from->tiles, "set_flag", "set_no_flag");
    append(b, CELLS, &cell);
    return true;
}

/* A turn is dropped if any of its images has no file. */
static void bind_turn(binder *b, fell_graphics_rule rule)
{
    const GArray *cells = b->parsed->cells;
    uint32_t ends[ARRAY_COUNT];
    for (int array = 0; array < ARRAY_COUNT; array++)
        ends[array] = end_of(b, array);

    g_autofree fell_point *places = g_new(fell_point, cells->len);
    fell_parsed_rule_turn(b->parsed, b->turn, places);
    b->hash = 0;
    bool is_whole = true;
    for (size_t i = 0; i < cells->len && is_whole; i++)
        is_whole = b->spent < MAX_ENTRIES &&
                   bind_cell(b, &g_array_index(cells, fell_parsed_cell, i), places[i]);

    for (int array = 0; array < ARRAY_COUNT && !is_whole; array++)
        g_array_set_size(b->arrays[array], ends[array]);

    b->statement.has_art |= end_of(b, IMAGES) > ends[IMAGES];
    rule.cells = (fell_range){ends[CELLS], end_of(b, CELLS)};
    rule.hash = b->hash ? b->hash : HASH_OF_NOTHING;
    if (is_whole)
        append(b, RULES, &rule);
}

static bool may_match(binder *b, const fell_parsed_rule *parsed)
{
    for (size_t i = 0; b->only_for && i < parsed->cells->len; i++) {
        const uint32_t pattern =
            pattern_of(b, g_array_index(parsed->cells, fell_parsed_cell, i).type);
        if (!b->pattern_fits->data[pattern])
            return false;
    }
    return true;
}

static void bind_rule(binder *b, const fell_parsed_rule *parsed)
{
    const fell_tag *tag = parsed->tag;
    const fell_point place = {fell_parsed_rule_number(parsed, tag, "x", 0) - 1,
                              fell_parsed_rule_number(parsed, tag, "y", 0) - 1};
    const fell_graphics_rule rule = {
        .probability = fell_parsed_rule_number(parsed, tag, "probability", 100),
        .step = {MAX(fell_parsed_rule_number(parsed, tag, "mod_x", 1), 1),
                 MAX(fell_parsed_rule_number(parsed, tag, "mod_y", 1), 1)},
        .is_fixed = place.x >= 0 && place.y >= 0,
        .place = place,
    };

    b->parsed = parsed;
    b->longest_rotation = 0;
    for (int turn = 0; parsed->rotations && turn < FELL_TURNS; turn++)
        b->longest_rotation = MAX(b->longest_rotation, strlen(parsed->rotations[turn]));

    for (b->turn = 0; b->turn < (parsed->rotations ? FELL_TURNS : 1); b->turn++)
        if (!parsed->rotations || strcmp(parsed->rotations[b->turn], "skip") != 0)
            bind_turn(b, rule);
    b->parsed = NULL;
}

/* Macros offer rules for more files than anyone draws. Only a statement with none is at fault. */
static void begin_statement(binder *b, fell_slice place, GArray *problems)
{
    rule_statement *old = &b->statement;
    if (place.source && old->place.source == place.source && old->place.start == place.start)
        return;

    if (old->place.source && old->missing && !old->has_art &&
        problems->len < FELL_MAX_WML_PROBLEMS) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "there is no image '%s', so this draws nothing",
                       old->missing);
        fell_slice_locate(old->place, &warning);
        g_array_append_val(problems, warning);
    }

    g_free(old->missing);
    *old = (rule_statement){.place = place};
}

/* The game adds a rule of its own for off-map hexes. */
static void bind_built_ins(binder *b)
{
    append(b, CELLS, &(fell_rule_cell){.set_flag = bind_flag(b, "_board")});
    append(b, CELLS, &(fell_rule_cell){.set_flag = bind_flag(b, "_border")});

    const fell_frame *frame =
        fell_image_cache_frame(b->image_cache, "terrain/off-map/alpha.png", (fell_slice){0});
    if (!frame)
        return;

    append(b, FRAMES, &frame);
    append(b, VARIANTS, &(fell_variant){.frames = {0, 1}});
    append(b, IMAGES, &(fell_rule_image){BASE_LAYER, FELL_HEX_SIDE / 2, .variants = {0, 1}});
    append(b, CELLS,
           &(fell_rule_cell){.pattern = pattern_of(b, "_off^_usr"),
                             .set_flag = bind_flag(b, "base"),
                             .images = {0, 1}});
    append(b, RULES,
           &(fell_graphics_rule){
               {end_of(b, CELLS) - 1, end_of(b, CELLS)}, .probability = 100, .step = {1, 1}});
}

static void finish(binder *b, fell_rule_table *table)
{
    g_autofree bool *picks_variant = g_new0(bool, g_hash_table_size(b->flag_numbers));
    const uint32_t cell_count = end_of(b, CELLS);
    const uint32_t variant_count = end_of(b, VARIANTS);
    table->rule_count = end_of(b, RULES);

    void *arrays[ARRAY_COUNT];
    for (int array = 0; array < ARRAY_COUNT; array++)
        arrays[array] = g_array_free(b->arrays[array], FALSE);
    *table = (fell_rule_table){arrays[RULES],  arrays[CELLS], arrays[IMAGES], arrays[VARIANTS],
                               arrays[FRAMES], arrays[FLAGS], b->patterns,    table->rule_count};

    /* A cell shows if it has images, or sets a flag that some variant asks for. */
    for (uint32_t variant = 0; variant < variant_count; variant++)
        for (uint32_t i = table->variants[variant].has_flag.first;
             i < table->variants[variant].has_flag.end; i++)
            picks_variant[table->flags[i]] = true;

    for (fell_rule_cell *cell = table->cells; cell < table->cells + cell_count; cell++) {
        cell->shows = cell->images.end > cell->images.first;
        for (uint32_t i = cell->set_flag.first; i < cell->set_flag.end; i++) {
            cell->flag_bits |= fell_flag_bit(table->flags[i]);
            cell->shows |= picks_variant[table->flags[i]];
        }
    }
}

static int by_precedence(const void *a, const void *b)
{
    const int64_t first =
        g_ascii_strtoll(fell_tag_text(((const fell_rule_text *)a)->tag, "precedence"), NULL, 10);
    const int64_t second =
        g_ascii_strtoll(fell_tag_text(((const fell_rule_text *)b)->tag, "precedence"), NULL, 10);
    return (first > second) - (first < second);
}

fell_status fell_rule_table_bind(fell_rule_table *table, GArray *texts,
                                 fell_image_cache *image_cache, const char *time,
                                 const fell_view *only_for, GArray *problems, fell_error *err)
{
    static const guint sizes[ARRAY_COUNT] = {sizeof *table->rules,  sizeof *table->cells,
                                             sizeof *table->images, sizeof *table->variants,
                                             sizeof(void *),        sizeof *table->flags};
    g_autoptr(GHashTable) patterns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    binder b = {.patterns = g_ptr_array_new_with_free_func((GDestroyNotify)fell_pattern_destroy),
                patterns,
                flags,
                frames,
                image_cache};
    g_autoptr(GByteArray) fits = g_byte_array_new();
    b.time = time;
    b.only_for = only_for;
    b.pattern_fits = fits;
    for (int array = 0; array < ARRAY_COUNT; array++)
        b.arrays[array] = g_array_new(FALSE, FALSE, sizes[array]);

    bind_built_ins(&b);
    g_array_sort(texts, by_precedence);

    fell_status status = FELL_OK;
    for (size_t i = 0; i < texts->len && status == FELL_OK; i++) {
        const fell_rule_text *text = &g_array_index(texts, fell_rule_text, i);
        const fell_expansion *expansion = &text->tree->expansion;
        begin_statement(&b,
                        text->is_own ? fell_expansion_statement(expansion, text->tag->offset)
                                     : (fell_slice){0},
                        problems);

        fell_parsed_rule parsed = {text->tree, text->tag,
                                   .problems = text->is_own ? problems : NULL};
        if (fell_parsed_rule_read(&parsed) && (text->is_own || may_match(&b, &parsed)))
            bind_rule(&b, &parsed);
        fell_parsed_rule_release(&parsed);

        if (b.spent >= MAX_ENTRIES) {
            status = FELL_FAIL(err, FELL_ERROR_LIMIT,
                               "the graphics rules pass the limit of %d hexes, images and flags",
                               MAX_ENTRIES);
            fell_expansion_locate(expansion, text->tag->offset, err);
        }
    }

    begin_statement(&b, (fell_slice){0}, problems);
    finish(&b, table);
    return status;
}

void fell_rule_table_release(fell_rule_table *table)
{
    g_free(table->rules);
    g_free(table->cells);
    g_free(table->images);
    g_free(table->variants);
    g_free(table->frames);
    g_free(table->flags);
    g_clear_pointer(&table->patterns, g_ptr_array_unref);
}
