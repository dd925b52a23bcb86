/* TMX and TSX, through Expat. */
#include "formats/tiled/additions.h"
#include "formats/tiled/elements.h"
#include "formats/tiled/read.h"

#include <fellmap/internal/work.h>

#include <expat.h>
#include <string.h>

enum {
    SLICE = 1 << 24
};

typedef struct xml_reader {
    fell_tiled_builder *b;
    XML_Parser parser;
    size_t start;
} xml_reader;

/* XML allows no blank line before its declaration, but people leave one. */
static size_t find_start(const fell_source *source)
{
    const size_t start = fell_file_start(source);
    return start + strspn(source->text + start, " \t\r\n");
}

static size_t offset_of(const xml_reader *r)
{
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
    const int64_t index = XML_GetCurrentByteIndex64(r->parser);
#else
    const int64_t index = XML_GetCurrentByteIndex(r->parser);
#endif
    return r->start + (size_t)MAX(index, 0);
}

static void stop_on_failure(const xml_reader *r)
{
    if (r->b->status)
        XML_StopParser(r->parser, XML_FALSE);
}

static void on_start(void *user, const char *name, const char **attributes)
{
    fell_tiled_open(((xml_reader *)user)->b, name, attributes, offset_of(user));
    stop_on_failure(user);
}

static void on_text(void *user, const char *text, int size)
{
    fell_tiled_text(((xml_reader *)user)->b, text, (size_t)size);
}

static void on_end(void *user, G_GNUC_UNUSED const char *name)
{
    fell_tiled_close(((xml_reader *)user)->b);
    stop_on_failure(user);
}

static void on_comment(void *user, G_GNUC_UNUSED const char *text)
{
    fell_tiled_note_addition(((xml_reader *)user)->b->tiled, "comments");
}

/* Entities and default attributes let a small file grow without bound, and Tiled writes neither. */
static void on_doctype(void *user, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED const char *system,
                       G_GNUC_UNUSED const char *public, int has_declarations)
{
    if (has_declarations)
        FELL_TILED_REFUSE(((xml_reader *)user)->b, FELL_ERROR_INPUT, offset_of(user),
                          "a Tiled file may not declare XML entities or attributes of its own");
    stop_on_failure(user);
}

void fell_tiled_parse_xml(fell_tiled_builder *b)
{
    xml_reader r = {b, XML_ParserCreate(NULL), find_start(b->source)};
    if (!r.parser) {
        b->status = FELL_FAIL_MEMORY(b->err);
        return;
    }

    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, on_start, on_end);
    XML_SetCharacterDataHandler(r.parser, on_text);
    XML_SetCommentHandler(r.parser, on_comment);
    XML_SetStartDoctypeDeclHandler(r.parser, on_doctype);
    for (size_t at = r.start; at <= b->source->size && !b->status; at += SLICE) {
        const size_t size = MIN(b->source->size - at, SLICE);
        if (fell_context_canceled(b->tiled->ctx))
            b->status = FELL_FAIL_CANCELED(b->err);
        else if (XML_Parse(r.parser, b->source->text + at, (int)size, size < SLICE) !=
                 XML_STATUS_OK)
            FELL_TILED_REFUSE(b, FELL_ERROR_INPUT, offset_of(&r), "bad XML: %s",
                              b->depth && XML_GetErrorCode(r.parser) == XML_ERROR_NO_ELEMENTS
                                  ? "the file ends early"
                                  : XML_ErrorString(XML_GetErrorCode(r.parser)));
    }
    XML_ParserFree(r.parser);
}

bool fell_tmx_is_likely(const fell_source *source)
{
    const char *text = source->text + find_start(source);
    /* Git's conflict markers start with '<' too. */
    return text[0] == '<' && text[1] != '<' && strstr(text, "<map");
}
