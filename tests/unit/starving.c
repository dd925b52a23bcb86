#include "starving.h"

#include <fellmap/world.h>
#include <isa-l/crc64.h>

static uint64_t with_bytes(uint64_t sum, const void *bytes, size_t size)
{
    return crc64_ecma_refl(sum, bytes, size);
}

static uint64_t with_text(uint64_t sum, const char *text)
{
    return text ? with_bytes(sum, text, strlen(text) + 1) : sum;
}

void note(trial *t, const void *bytes, size_t size)
{
    t->answer = with_bytes(t->answer, bytes, size);
}

/* Of all that can be seen of a map. */
static uint64_t sum_of(const fell_map *map)
{
    if (!map)
        return 0;
    const fell_view *view = fell_map_view(map);
    uint64_t sum = with_text(with_text(0, fell_map_undo_label(map)) + 1, fell_map_redo_label(map));
    for (fell_plane plane = 0; plane <= FELL_PLANE_LOCKS; plane++) {
        if (!fell_view_has_plane(view, plane))
            continue;
        const fell_rect all = fell_view_bounds(view, plane);
        g_autofree uint16_t *values = read_plane(view, plane);
        sum = with_bytes(with_bytes(sum, &all, sizeof all), values,
                         sizeof *values * (size_t)all.width * (size_t)all.height);
    }
    for (fell_record record = 0; record < FELL_RECORD_COUNT; record++) {
        fell_bytes bytes;
        assert_ok(fell_view_record(view, record, &bytes, NULL));
        sum = with_bytes(sum, bytes.data, bytes.size);
        fell_view_release_record(view, &bytes);
    }
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        sum = with_text(with_text(with_text(sum, entry.terrain), entry.overlay), entry.texture);
    }
    size_t count;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++)
        sum = with_bytes(with_text(sum, at->name), &at->cell, sizeof at->cell);
    return sum;
}

typedef struct diet {
    ledger book;
    long allowed;
    uint64_t before;
} diet;

void feed(trial *t)
{
    t->diet->book.allowed = LONG_MAX;
}

void fast(trial *t)
{
    t->diet->before = sum_of(t->map);
    t->diet->book.allowed = t->diet->allowed;
}

typedef struct subject {
    const char *name;
    const fell_view *start;
    const char *world;
    action *act;
    const void *with;
} subject;

static fell_map *fresh_map(const fell_context *ctx, const subject *s)
{
    fell_map *map = NULL;
    if (s->world) {
        assert_ok(fell_world_open(ctx, s->world, FELL_ACCESS_READ, &map, NULL));
    } else if (s->start) {
        const fell_rect all = fell_view_bounds(s->start, FELL_PLANE_TERRAIN);
        const fell_map_desc desc = {fell_view_grid(s->start), all.width, all.height,
                                    fell_view_border(s->start),
                                    .fill = fell_view_palette_entry(s->start, 0)};
        fell_edit *edit;
        assert_ok(fell_map_create(ctx, &desc, &map, NULL));
        assert_ok(fell_edit_begin(map, "copy", &edit, NULL));
        assert_ok(fell_edit_copy(NULL, edit, s->start, NULL));
        assert_ok(fell_edit_commit(edit, NULL));
    }
    return map;
}

static void run_in_turn(void *user G_GNUC_UNUSED, fell_task *task, void *job, int count)
{
    for (int i = 0; i < count; i++)
        task(job, i);
}

static fell_status end_edit(const trial *t, fell_status status)
{
    if (status == FELL_OK)
        return t->edit ? fell_edit_commit_in(t->ctx, t->edit, t->err) : FELL_OK;
    if (t->edit && t->insists)
        fell_edit_commit(t->edit, NULL);
    else
        fell_edit_abort(t->edit);
    return status;
}

typedef struct ending {
    fell_status status;
    fell_error error;
    long asked, leaked;
    uint64_t before, after, made, answer;
} ending;

static ending run(const subject *s, long allowed)
{
    ending end = {0};
    diet d = {{.allowed = LONG_MAX}, .allowed = allowed};
    /* Two workers, since some memory is for each of them. */
    const fell_context_desc desc = {{resize_until_refused, &d.book},
                                    .runner = {run_in_turn, .workers = 2}};
    fell_context *ctx;
    assert_ok(fell_context_create(&desc, &ctx, NULL));
    trial t = {ctx, &end.error, s->with, .map = fresh_map(ctx, s), .diet = &d};
    t.view = t.map ? fell_map_view(t.map) : NULL;
    fast(&t);
    end.status = end_edit(&t, s->act(&t));
    end.asked = allowed - d.book.allowed;
    feed(&t);
    end.before = d.before;
    end.after = sum_of(t.map);
    end.made = sum_of(t.made);
    end.answer = t.answer;
    fell_map_destroy(t.made);
    fell_map_destroy(t.map);
    fell_context_destroy(ctx);
    end.leaked = d.book.live;
    return end;
}

static const char *fault_of(const ending *end, const ending *fed)
{
    if (end->leaked != 0)
        return "leaks";
    if (end->status == FELL_OK)
        return end->after == fed->after && end->made == fed->made && end->answer == fed->answer
                   ? NULL
                   : "succeeds with another result";
    if (end->status != FELL_ERROR_MEMORY || end->error.status != FELL_ERROR_MEMORY)
        return "blames something else";
    if (end->made != 0)
        return "fails, but gives a map";
    return end->after != end->before ? "fails, but changes the map" : NULL;
}

static void refuse_each(const subject *s)
{
    const ending fed = run(s, LONG_MAX);
    if (fed.status != FELL_OK || fed.leaked != 0)
        fail_msg("%s leaks %ld blocks and says '%s'", s->name, fed.leaked, fed.error.message);
    for (long allowed = 0; allowed < fed.asked; allowed++) {
        const ending end = run(s, allowed);
        const char *fault = fault_of(&end, &fed);
        if (fault)
            fail_msg("without allocation %ld of %ld, %s %s: %s", allowed + 1, fed.asked, s->name,
                     fault, end.error.message);
    }
}

void starve(const char *name, const fell_view *start, action *act, const void *with)
{
    refuse_each(&(subject){name, start, NULL, act, with});
}

void starve_world(const char *name, const fell_view *start, action *act, const void *with)
{
    g_autofree char *path = g_build_filename(scratch_folder(), "starved.fell", NULL);
    assert_ok(fell_view_save(NULL, start, path, &(fell_save_options){.replacing = FELL_REPLACE_ANY},
                             NULL));
    refuse_each(&(subject){name, start, path, act, with});
}
