#include "assets/tiled/schema.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/print.h"

typedef struct xml_printer {
    GString *out;
    const char *line_end;
    const char *unfit; /* A text that XML cannot hold. */
} xml_printer;

static void copy(const xml_printer *p, const fell_node *node, size_t start, size_t end)
{
    g_string_append_len(p->out, node->file + start, (gssize)(end - start));
}

/* `quote` is the one around an attribute's value, or 0 in an element's text. */
static void append_text(xml_printer *p, const char *text, char quote)
{
    for (const char *at = text; *at; at++) {
        const size_t plain = strcspn(at, "&<>\"'"
                                         "\t\r\n\xEF\1\2\3\4\5\6\7\10\13\14\16\17\20\21\22\23\24\25"
                                         "\26\27\30\31\32\33\34\35\36\37");
        g_string_append_len(p->out, at, (gssize)plain);
        at += plain;
        if (!*at)
            break;

        const bool is_control = (unsigned char)*at < ' ';
        if ((is_control && !strchr("\t\r\n", *at)) || g_str_has_prefix(at, "\xEF\xBF\xBE") ||
            g_str_has_prefix(at, "\xEF\xBF\xBF"))
            p->unfit = text;
        if (strchr("&<>", *at))
            g_string_append(p->out, *at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;");
        else if (*at == quote)
            g_string_append(p->out, quote == '"' ? "&quot;" : "&apos;");
        else if (is_control && (quote || *at == '\r'))
            g_string_append_printf(p->out, "&#%d;", *at); /* A parser would change it. */
        else if (*at == '\n')
            g_string_append(p->out, p->line_end);
        else
            g_string_append_c(p->out, *at);
    }
}

/* As in its file, or else a space more than its parent's. */
static void append_indent(const xml_printer *p, const fell_node *node)
{
    if (node->is_xml) {
        size_t start = node->start;
        while (start > 0 && strchr(" \t", node->file[start - 1]))
            start--;
        copy(p, node, start, node->start);
    } else if (node->parent && node->parent->parent) {
        const fell_node *first = fell_node_child(node->parent, 0);
        append_indent(p, first->is_xml ? first : node->parent);
        if (!first->is_xml)
            g_string_append_c(p->out, ' ');
    }
}

static void start_line(const xml_printer *p, const fell_node *node)
{
    g_string_append(p->out, p->line_end);
    append_indent(p, node);
}

static bool is_default(const fell_node *node, const fell_node_attribute *attribute)
{
    for (const char *const *at = fell_node_defaults(node); *at; at += 2)
        if (strcmp(at[0], attribute->name) == 0)
            return strcmp(at[1], attribute->value) == 0;
    return false;
}

static void append_attributes(xml_printer *p, const fell_node *node)
{
    for (guint i = 0; i < node->attributes->len; i++) {
        const fell_node_attribute *a = &g_array_index(node->attributes, fell_node_attribute, i);
        if (node->is_xml && a->start) {
            copy(p, node, a->gap, a->is_changed ? a->start : a->end);
            if (a->is_changed)
                append_text(p, a->value, node->file[a->end]);
            g_string_append_c(p->out, node->file[a->end]);
        } else if (node->is_xml || !is_default(node, a)) {
            g_string_append_printf(p->out, " %s=\"", a->name);
            append_text(p, a->value, '"');
            g_string_append_c(p->out, '"');
        }
    }
}

void fell_append_rows(GString *out, const fell_node *node, const char *row_gap)
{
    const double width =
        fell_node_number(fell_node_is(node, "chunk") ? node : node->parent, "width", 0);
    int64_t column = 0;
    const char *at = node->text ? node->text : "";
    for (bool is_first = true; *(at += strspn(at, " \t\r\n,")); is_first = false, column++) {
        if (!is_first)
            g_string_append(out, (double)column == width ? row_gap : ",");
        column = (double)column == width ? 0 : column;

        /* Neither syntax takes all that the other does, as in 007 or 7.0. */
        while (*at == '0' && g_ascii_isdigit(at[1]))
            at++;
        g_string_append_len(out, at, (gssize)MAX(strspn(at, G_CSET_DIGITS), 1));
        at += strcspn(at, " \t\r\n,");
    }
}

static void append_tile_elements(const xml_printer *p, const fell_node *node)
{
    for (const char *at = node->text; *(at += strspn(at, " \t\r\n,"));
         at += strcspn(at, " \t\r\n,")) {
        start_line(p, node);
        const int length = (int)strspn(at, G_CSET_DIGITS);
        if (length == 1 && *at == '0')
            g_string_append(p->out, " <tile/>");
        else
            g_string_append_printf(p->out, " <tile gid=\"%.*s\"/>", length, at);
    }
    start_line(p, node);
}

static void append_new_text(xml_printer *p, const fell_node *node)
{
    const bool holds_cells = fell_node_is(node, "data") || fell_node_is(node, "chunk");
    const char *encoding =
        fell_node_get(fell_node_is(node, "chunk") ? node->parent : node, "encoding");
    if (node->has_tile_elements) {
        append_tile_elements(p, node);
    } else if (!holds_cells || node->is_xml || g_ascii_isspace(*node->text)) {
        append_text(p, node->text, 0);
    } else if (g_strcmp0(encoding, "csv") == 0) {
        g_autoptr(GString) rows = g_string_new("\n");
        fell_append_rows(rows, node, ",\n");
        append_text(p, g_string_append_c(rows, '\n')->str, 0);
    } else {
        start_line(p, node);
        g_string_append_c(p->out, ' ');
        append_text(p, node->text, 0);
        start_line(p, node);
    }
}

static void append_node(xml_printer *p, const fell_node *node);

/* An old element's text lies in the gaps before its children and in its trailer. */
static void append_content(xml_printer *p, const fell_node *node)
{
    const bool keeps_layout = node->is_xml && !node->has_new_text;
    if (!keeps_layout && node->text)
        append_new_text(p, node);

    const fell_node *child;
    FELL_EACH_CHILD (child, node) {
        if (keeps_layout && child->is_xml)
            copy(p, child, child->gap, child->start);
        else if (!node->text)
            start_line(p, child);
        append_node(p, child);
    }

    if (keeps_layout && (node->trailer < node->close || node->content < node->trailer))
        copy(p, node, node->trailer, node->close);
    else if (node->children->len > 0 && !node->text)
        start_line(p, node);
}

static void append_node(xml_printer *p, const fell_node *node)
{
    if (node->is_xml && !node->is_changed) {
        copy(p, node, node->start, node->end);
        return;
    }
    if (fell_node_is(node, FELL_NODE_COMMENT)) {
        g_string_append_printf(p->out, "<!--%s-->", node->text);
        return;
    }

    g_string_append_printf(p->out, "<%s", node->name);
    append_attributes(p, node);
    const bool was_empty = !node->is_xml || node->end == node->content;
    const bool is_empty = was_empty && !node->text && node->children->len == 0;
    if (node->is_xml && was_empty == is_empty)
        copy(p, node, node->tail, node->content);
    else
        g_string_append(p->out, is_empty ? "/>" : ">");
    if (is_empty)
        return;

    append_content(p, node);
    if (was_empty)
        g_string_append_printf(p->out, "</%s>", node->name);
    else
        copy(p, node, node->close, node->end);
}

fell_status fell_print_tiled_xml(const fell_node *node, GString *out, fell_error *err)
{
    xml_printer p = {.out = out, .line_end = "\n"};
    if (!fell_node_is(node, FELL_NODE_DOCUMENT)) {
        append_node(&p, node);
    } else if (node->is_xml) {
        p.line_end = fell_file_line_end(&(fell_source){.text = node->file, .size = node->end});
        copy(&p, node, 0, node->content);
        append_content(&p, node);
    } else {
        g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
        append_content(&p, node);
    }

    g_autofree char *shown = p.unfit ? g_strescape(p.unfit, NULL) : NULL;
    return shown ? FELL_FAIL(err, FELL_ERROR_INPUT,
                             "XML cannot hold the control character in '%.80s'; write TMJ instead",
                             shown)
                 : FELL_OK;
}

fell_status fell_tiled_print(const fell_context *ctx, fell_tiled *tiled, bool as_xml, GString *out,
                             fell_error *err)
{
    FELL_TRY(fell_tiled_encode(ctx, tiled, err));
    if (as_xml)
        return fell_print_tiled_xml(tiled->document, out, err);
    fell_print_tiled_json(tiled->document, tiled->original ? tiled->original->document : NULL, out);
    return FELL_OK;
}
