#include "assets/wesnoth/wml/expansion.h"

void fell_expansion_release(fell_expansion *expansion)
{
    if (expansion->text)
        g_string_free(expansion->text, TRUE);
    g_clear_pointer(&expansion->pieces, g_array_unref);
    g_clear_pointer(&expansion->calls, g_array_unref);
    expansion->text = NULL;
}

size_t fell_expansion_find(const fell_expansion *expansion, size_t offset)
{
    size_t before = 0;
    for (size_t after = expansion->pieces->len; before < after;) {
        const size_t middle = (before + after) / 2;
        if (fell_expansion_piece(expansion, middle)->offset <= offset)
            before = middle + 1;
        else
            after = middle;
    }
    return before ? before - 1 : 0;
}

fell_slice fell_expansion_trace(const fell_expansion *expansion, size_t start, size_t end)
{
    if (expansion->pieces->len == 0)
        return (fell_slice){0};
    const fell_piece *piece =
        fell_expansion_piece(expansion, fell_expansion_find(expansion, start));
    if (piece->kind > FELL_PIECE_WORD || end > (size_t)piece->offset + piece->length)
        return (fell_slice){0};
    return (fell_slice){piece->source, piece->start + start - piece->offset,
                        piece->start + end - piece->offset};
}

/* A walk outward from where a byte was written, through the calls that led there. */
typedef struct call_trail {
    const fell_expansion *expansion;
    fell_slice place;
    const fell_call *call; /* Whose body or file holds the place. NULL past the outermost. */
} call_trail;

static const fell_call *call_at(const fell_expansion *expansion, uint32_t index)
{
    return index ? &g_array_index(expansion->calls, fell_call, index) : NULL;
}

static call_trail start_trail(const fell_expansion *expansion, size_t offset)
{
    if (expansion->pieces->len == 0)
        return (call_trail){.expansion = expansion};
    const fell_piece *piece =
        fell_expansion_piece(expansion, fell_expansion_find(expansion, offset));
    const size_t end = (size_t)piece->start + piece->length;
    const size_t start = MIN(piece->start + (offset - MIN(offset, piece->offset)), end);
    return (call_trail){expansion, {piece->source, start, end}, call_at(expansion, piece->call)};
}

static void step_out(call_trail *t)
{
    t->place = (fell_slice){t->call->source, t->call->start, t->call->end};
    t->call = call_at(t->expansion, t->call->outer);
}

static fell_slice outermost(const fell_expansion *expansion, size_t offset, bool counts_arguments)
{
    call_trail t = start_trail(expansion, offset);
    fell_slice found = t.place;
    while (t.call && !t.call->is_include) {
        const bool stands_in = t.call->is_core || (counts_arguments && t.call->has_arguments);
        step_out(&t);
        found = stands_in ? t.place : found;
    }
    return found;
}

fell_slice fell_expansion_origin(const fell_expansion *expansion, size_t offset)
{
    return outermost(expansion, offset, false);
}

fell_slice fell_expansion_statement(const fell_expansion *expansion, size_t offset)
{
    return outermost(expansion, offset, true);
}

fell_slice fell_expansion_within(const fell_expansion *expansion, size_t offset,
                                 const fell_source *file)
{
    call_trail t = start_trail(expansion, offset);
    while (t.place.source != file && t.call)
        step_out(&t);
    return t.place.source == file ? t.place : (fell_slice){0};
}

fell_slice fell_expansion_site(const fell_expansion *expansion, size_t offset)
{
    call_trail t = start_trail(expansion, offset);
    while (t.call && !t.call->is_include)
        step_out(&t);
    return t.place;
}

void fell_slice_locate(fell_slice slice, fell_error *err)
{
    if (!slice.source)
        return;
    g_autofree char *name = fell_path_shorten(slice.source->name);
    fell_error_locate(err, slice.source, slice.start);
    fell_error_set_file(err, name);
}

void fell_expansion_locate(const fell_expansion *expansion, size_t offset, fell_error *err)
{
    fell_slice_locate(fell_expansion_origin(expansion, offset), err);
}
