/* Fits a terrain's keys to the image that it was given: its layout, its color and its rank. */
#include "assets/terrdb/database.h"
#include "image/decode.h"

#include <fellmap/internal/conventions.h>

#include <string.h>

enum {
    STRIP_ICONS = 32,
    MAX_NAMED = 4,
    SIDE_BITS = 0x55,
    DIAGONAL_BITS = 0xAA,
};

fell_status fell_database_decode(const fell_database *database, const char *name,
                                 fell_sheet_image *image, fell_error *err)
{
    g_autoptr(GBytes) bytes = NULL;
    uint32_t *pixels = NULL;
    *image = (fell_sheet_image){0};
    FELL_TRY(fell_database_read_image(database, name, &bytes, err));
    FELL_TRY(fell_image_decode(bytes, &pixels, &image->width, &image->height, err));
    image->pixels = pixels;
    return FELL_OK;
}

void fell_sheet_image_release(fell_sheet_image *image)
{
    g_free((void *)image->pixels);
    *image = (fell_sheet_image){0};
}

fell_status fell_database_open_sheet(const fell_database *database, const char *id,
                                     fell_sheet_image *image, fell_sheet_plan *plan,
                                     fell_error *err)
{
    fell_ini_section *section;
    *image = (fell_sheet_image){0};
    FELL_TRY(fell_database_need(database, id, &section, err));
    FELL_TRY(fell_database_decode(database, fell_ini_get(section, "image"), image, err));

    const fell_terrain_settings settings = fell_section_settings(section);
    return fell_sheet_plan_make(&settings.sheet, (fell_point){image->width, image->height},
                                fell_icon_count(&settings.terrain, FELL_GRID_SQUARE), plan, err);
}

fell_status fell_database_set_table(fell_database *database, const char *id,
                                    const fell_sheet_plan *plan, fell_error *err)
{
    g_autoptr(GString) table = g_string_new(NULL);
    for (int32_t i = 0; i < plan->columns * plan->rows; i++) {
        const fell_table_cell cell = plan->cells[i];
        char weight[G_ASCII_DTOSTR_BUF_SIZE];
        if (i > 0)
            g_string_append(table, i % plan->columns ? " " : " / ");
        if (cell.label == FELL_NO_LABEL)
            g_string_append_c(table, '-');
        else
            g_string_append_printf(table, "%d", cell.label);
        if (cell.label != FELL_NO_LABEL && cell.weight != FELL_WEIGHT_ONE)
            g_string_append_printf(table, "*%s",
                                   g_ascii_formatd(weight, sizeof weight, "%g",
                                                   (double)cell.weight / FELL_WEIGHT_ONE));
    }
    return fell_database_set(database, id, "table", table->str, err);
}

static bool needs_table(const char *layout)
{
    for (size_t i = 0; layout && fell_layout_name(i); i++)
        if (g_ascii_strcasecmp(layout, fell_layout_name(i)) == 0)
            return false;
    return layout && *layout;
}

fell_status fell_database_start_table(fell_database *database, const char *id, fell_error *err)
{
    fell_ini_section *section;
    FELL_TRY(fell_database_need(database, id, &section, err));
    fell_sheet_desc desc = fell_section_settings(section).sheet;
    if (!needs_table(desc.layout) || *fell_ini_get(section, "table") ||
        !*fell_ini_get(section, "image"))
        return FELL_OK;
    if (!desc.tile_size.x)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the layout '%s' needs a tile size", desc.layout);

    /* A table of one tile fits as often as the image has tiles. */
    g_auto(fell_sheet_image) image = {0};
    g_autofree fell_sheet_plan *plan = g_new(fell_sheet_plan, 1);
    desc.table = "-";
    FELL_TRY(fell_database_decode(database, fell_ini_get(section, "image"), &image, err));
    FELL_TRY(fell_sheet_plan_make(&desc, (fell_point){image.width, image.height}, 0, plan, err));

    plan->columns = plan->blocks.x << plan->in_quarters;
    plan->rows = plan->blocks.y << plan->in_quarters;
    if ((int64_t)plan->columns * plan->rows > FELL_MAX_ICONS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a table has at most %d tiles", FELL_MAX_ICONS);
    for (int32_t i = 0; i < plan->columns * plan->rows; i++)
        plan->cells[i] = (fell_table_cell){FELL_NO_LABEL, FELL_WEIGHT_ONE};
    return fell_database_set_table(database, id, plan, err);
}

int fell_sheet_plan_quarter(const fell_sheet_plan *plan, int32_t cell)
{
    const int32_t label = plan->cells[cell].label;
    return label == FELL_NO_LABEL ? cell % plan->columns % 2 + cell / plan->columns % 2 * 2
                                  : label % 10 - 1;
}

uint32_t fell_sheet_plan_bits(const fell_sheet_plan *plan, int32_t cell)
{
    static const uint32_t toward_corner[] = {64 | 128 | 1, 1 | 2 | 4, 16 | 32 | 64, 4 | 8 | 16};
    if (plan->in_quarters)
        return toward_corner[fell_sheet_plan_quarter(plan, cell)];
    if (plan->matching == FELL_MATCH_BLOB)
        return SIDE_BITS | DIAGONAL_BITS;
    if (plan->matching == FELL_MATCH_CORNERS)
        return DIAGONAL_BITS;
    return plan->matching == FELL_MATCH_SIDES ? SIDE_BITS : 0;
}

/* Tries each label, so that what a label means is said in one place only. */
static void label_as(fell_sheet_plan *plan, int32_t cell, uint32_t neighbors)
{
    const uint32_t bits = fell_sheet_plan_bits(plan, cell);
    const int32_t step = plan->in_quarters ? 10 : 1;
    int32_t *label = &plan->cells[cell].label;

    *label =
        plan->in_quarters ? 10 * FELL_PIECE_OUTER + fell_sheet_plan_quarter(plan, cell) + 1 : 0;
    while ((fell_sheet_plan_neighbors(plan, cell) & bits) != (neighbors & bits))
        *label += step;
}

void fell_sheet_plan_toggle(fell_sheet_plan *plan, int32_t cell, uint32_t bit)
{
    bit &= fell_sheet_plan_bits(plan, cell);
    uint32_t neighbors = fell_sheet_plan_neighbors(plan, cell) ^ bit;

    if (plan->matching == FELL_MATCH_BLOB) {
        const uint32_t diagonal = neighbors & bit & DIAGONAL_BITS;
        neighbors = fell_blob_mask(neighbors | diagonal >> 1 | diagonal << 1 | diagonal >> 7);
    }
    label_as(plan, cell, neighbors);
}

const fell_terrain *fell_terrain_set_ground(const fell_terrain_set *set)
{
    const fell_terrain *ground =
        fell_terrain_set_find(set, fell_terrain_set_conventions(set)->ground);
    if (ground)
        return ground;

    size_t count;
    const fell_terrain *all = fell_terrain_set_list(set, &count);
    for (const fell_terrain *other = all; other < all + count; other++)
        if (*other->id != '^' && !fell_is_mandatory_id(other->id) &&
            (!ground || fell_terrain_is_beneath(set, other, ground)))
            ground = other;
    return ground;
}

typedef struct sheet_fitter {
    fell_database *database;
    fell_ini_section *section;
    const fell_sheet_image *image;
    fell_sheet_fit *fit;
} sheet_fitter;

static fell_status set_key(const sheet_fitter *f, const char *key, fell_error *err,
                           const char *format, ...) FELL_PRINTF(4, 5);

static fell_status set_key(const sheet_fitter *f, const char *key, fell_error *err,
                           const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *value = g_strdup_vprintf(format, args);
    va_end(args);
    return fell_database_set(f->database, f->section->name, key, value, err);
}

/* Cuts the image as the keys say now. */
static fell_status examine(const sheet_fitter *f, fell_sheet_guess *guess, fell_error *err)
{
    const fell_terrain_settings settings = fell_section_settings(f->section);
    return fell_sheet_examine(f->database->ctx, f->image, &settings.sheet,
                              fell_icon_count(&settings.terrain, FELL_GRID_SQUARE), guess, err);
}

static bool is_strip(const sheet_fitter *f)
{
    const fell_terrain_settings settings = fell_section_settings(f->section);
    const int32_t count = fell_icon_count(&settings.terrain, FELL_GRID_SQUARE);
    if (count == 0)
        return f->image->width == STRIP_ICONS * f->image->height;
    return f->image->width % count == 0 &&
           !fell_is_sliver(f->image->width / count, f->image->height);
}

static char *list_candidates(const fell_sheet_guesses *guesses)
{
    GString *names = g_string_new(NULL);
    const size_t count = MIN(guesses->count, MAX_NAMED);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(names, i + 1 < count ? ", " : " or ");
        g_string_append(names, guesses->items[i].desc.layout);
    }
    return g_string_free(names, FALSE);
}

void fell_sheet_hint_at_layout(const fell_context *ctx, const fell_sheet_image *image,
                               fell_error *problem)
{
    fell_sheet_guesses guesses;
    if (fell_sheet_recognize(ctx, image, &(fell_sheet_desc){0}, &guesses, NULL) != FELL_OK ||
        guesses.count == 0 || !(guesses.is_certain || guesses.items[0].fit >= FELL_POOR_FIT))
        return;
    guesses.count = guesses.is_certain ? 1 : guesses.count;
    g_autofree char *names = list_candidates(&guesses);
    fell_error_hint(problem, "it looks like layout=%s", names);
}

static fell_status recognize(const sheet_fitter *f, fell_error *err)
{
    /* Another layout's variants and table say nothing of this image. */
    fell_sheet_desc known = fell_section_settings(f->section).sheet;
    const bool had_layout = known.layout && *known.layout;
    if (had_layout)
        known = (fell_sheet_desc){0};
    fell_sheet_guesses guesses;
    FELL_TRY(fell_sheet_recognize(f->database->ctx, f->image, &known, &guesses, err));

    const fell_sheet_desc *best = &guesses.items[0].desc;
    if (guesses.is_certain) {
        f->fit->was_recognized = true;
        if (had_layout)
            fell_section_forget_cutting(f->section);
        FELL_TRY(set_key(f, "layout", err, "%s", best->layout));
        if (best->margin)
            FELL_TRY(set_key(f, "margin", err, "%d", best->margin));
        return best->spacing ? set_key(f, "spacing", err, "%d", best->spacing) : FELL_OK;
    }

    /* Without any sign of a layout it may be a strip, whose type has yet to be set. */
    if (guesses.count == 0 || guesses.items[0].fit < FELL_POOR_FIT)
        return FELL_OK;
    g_autofree char *names = list_candidates(&guesses);
    fell_error_set(err, FELL_ERROR_INPUT, "the image's layout is not clear: it may be %s", names);
    fell_error_hint(err, "name it, as in layout=%s", best->layout);
    return FELL_ERROR_INPUT;
}

/* Nearly any image can be cut in some way by the old layout, so a clearly better one wins. */
static bool has_better_layout(const sheet_fitter *f, const fell_sheet_guess *old)
{
    fell_sheet_guesses guesses;
    return fell_sheet_recognize(f->database->ctx, f->image, &(fell_sheet_desc){0}, &guesses,
                                NULL) == FELL_OK &&
           guesses.is_certain && guesses.items[0].fit > old->fit &&
           g_ascii_strcasecmp(guesses.items[0].desc.layout, fell_ini_get(f->section, "layout")) !=
               0;
}

static fell_status settle_layout(const sheet_fitter *f, bool is_stated, fell_error *err)
{
    const char *layout = fell_ini_get(f->section, "layout");
    const bool wants_strip = !*layout || g_ascii_strcasecmp(layout, FELL_STRIP) == 0;
    if (is_stated && !wants_strip)
        return FELL_OK;

    fell_sheet_guess guess;
    const bool still_fits =
        !wants_strip && examine(f, &guess, NULL) == FELL_OK &&
        (guess.fit >= FELL_POOR_FIT || (g_ascii_strcasecmp(layout, "single") == 0 &&
                                        guess.desc.tile_size.x == guess.desc.tile_size.y));
    const bool looks_like_strip = f->image->width == STRIP_ICONS * f->image->height;
    if (still_fits && !looks_like_strip && !has_better_layout(f, &guess))
        return FELL_OK;
    if (!is_stated && !is_strip(f))
        return recognize(f, err);

    if (!wants_strip)
        FELL_TRY(set_key(f, "layout", err, "%s", ""));
    if (fell_section_settings(f->section).terrain.graphic != FELL_GRAPHIC_NONE)
        return FELL_OK;
    f->fit->was_recognized = !is_stated;
    return set_key(f, "type", err, "land");
}

/* Of equal ranks the later terrain is on top, so the highest one will do. */
static fell_status put_on_top(const sheet_fitter *f, fell_error *err)
{
    int32_t top = 0;
    for (guint i = 0; i < f->database->ini->len; i++)
        if (fell_database_section(f->database, i))
            top =
                MAX(top, fell_section_settings(fell_database_section(f->database, i)).terrain.rank);
    return top > 0 ? set_key(f, "rank", err, "%d", top) : FELL_OK;
}

static bool is_opaque_tile(const fell_sheet_image *image, const fell_sheet_plan *plan,
                           fell_point at)
{
    const size_t x = (size_t)plan->margin + (size_t)(at.x * (plan->tile_size.x + plan->spacing));
    const size_t y = (size_t)plan->margin + (size_t)(at.y * (plan->tile_size.y + plan->spacing));
    return image->pixels[y * (size_t)image->width + x] >> 24 == 255;
}

static fell_status describe(const sheet_fitter *f, const fell_sheet_guess *guess, fell_error *err)
{
    const fell_terrain_settings settings = fell_section_settings(f->section);
    g_autofree fell_sheet_plan *plan = g_new(fell_sheet_plan, 1);
    FELL_TRY(fell_sheet_plan_make(&settings.sheet, (fell_point){f->image->width, f->image->height},
                                  fell_icon_count(&settings.terrain, FELL_GRID_SQUARE), plan, err));

    fell_sheet_fit *fit = f->fit;
    const bool has_outline = plan->matching >= FELL_MATCH_SIDES;
    fit->layout = plan->layout;
    fit->tile_size = plan->tile_size;
    fit->at = plan->at;
    fit->has_more_blocks = guess->leaves_blocks && !*fell_ini_get(f->section, "at");
    fit->is_doubtful = has_outline && guess->fit < FELL_POOR_FIT;
    fit->outside = has_outline && guess->outside >> 24 == 255 ? guess->outside : 0;
    fit->has_background =
        fit->outside && plan->has_background && is_opaque_tile(f->image, plan, plan->background);
    fit->background = plan->background;

    const bool is_overlay = *f->section->name == '^';
    if (!*fell_ini_get(f->section, "color") && guess->inside)
        FELL_TRY(is_overlay ? set_key(f, "color", err, "#%08x", guess->inside)
                            : set_key(f, "color", err, "#%06x", guess->inside & 0xFFFFFF));
    return has_outline && !is_overlay && !*fell_ini_get(f->section, "rank") ? put_on_top(f, err)
                                                                            : FELL_OK;
}

fell_status fell_database_fit_sheet(fell_database *database, const char *id, bool is_layout_stated,
                                    fell_sheet_fit *fit, fell_error *err)
{
    sheet_fitter f = {.database = database, .fit = fit};
    *fit = (fell_sheet_fit){0};
    FELL_TRY(fell_database_need(database, id, &f.section, err));
    g_auto(fell_sheet_image) image = {0};
    if (fell_database_decode(database, fell_ini_get(f.section, "image"), &image, NULL) != FELL_OK)
        return FELL_OK;
    f.image = &image;
    FELL_TRY(settle_layout(&f, is_layout_stated, err));

    fell_sheet_guess guess;
    fell_error problem;
    if (examine(&f, &guess, &problem) == FELL_OK)
        return describe(&f, &guess, err);

    /* In a database that exists, the keys that are missing may be set next. */
    if (!is_layout_stated && database->folder)
        return FELL_OK;
    if (!is_layout_stated) {
        fell_error_set(err, FELL_ERROR_INPUT, "the image has no layout that fellmap knows");
        fell_error_hint(err,
                        "name the layout, and for a part of an atlas its tile_size and place 'at'");
        return FELL_ERROR_INPUT;
    }
    if (!fell_section_settings(f.section).sheet.tile_size.x)
        fell_sheet_hint_at_layout(database->ctx, &image, &problem);
    if (err)
        *err = problem;
    return problem.status;
}

fell_status fell_database_add_background(fell_database *database, const char *id,
                                         const char *beside, const fell_sheet_fit *fit,
                                         fell_error *err)
{
    fell_ini_section *source;
    sheet_fitter f = {.database = database};
    FELL_TRY(fell_database_need(database, beside, &source, err));
    FELL_TRY(fell_database_add(database, id, NULL, err));
    FELL_TRY(fell_database_need(database, id, &f.section, err));
    FELL_TRY(fit->outside ? set_key(&f, "color", err, "#%06x", fit->outside & 0xFFFFFF)
                          : set_key(&f, "color", err, "none"));
    if (!fit->has_background)
        return FELL_OK;

    FELL_TRY(set_key(&f, "layout", err, "single"));
    static const char *const shared[] = {"image", "margin", "spacing"};
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        fell_ini_set(f.section, shared[i], fell_ini_get(source, shared[i]));
    FELL_TRY(set_key(&f, "tile_size", err, "%dx%d", fit->tile_size.x, fit->tile_size.y));
    return set_key(&f, "at", err, "%d,%d", fit->background.x, fit->background.y);
}
