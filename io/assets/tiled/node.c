#include "assets/tiled/node.h"

#include <math.h>

/* Texts are shared between copies, since a layer's may be megabytes. */
static const char *new_text(const char *text)
{
    return text ? g_ref_string_new(text) : NULL;
}

static const char *share_text(const char *text)
{
    return text ? g_ref_string_acquire((char *)text) : NULL;
}

static void drop_text(const char *text)
{
    if (text)
        g_ref_string_release((char *)text);
}

static void clear_attribute(void *data)
{
    const fell_node_attribute *attribute = data;
    drop_text(attribute->name);
    drop_text(attribute->value);
}

static void start_lists(fell_node *node)
{
    node->attributes = g_array_new(FALSE, FALSE, sizeof(fell_node_attribute));
    g_array_set_clear_func(node->attributes, clear_attribute);
    node->children = g_ptr_array_new_with_free_func((GDestroyNotify)fell_node_destroy);
}

fell_node *fell_node_create(const char *name)
{
    fell_node *node = g_new0(fell_node, 1);
    node->name = new_text(name);
    start_lists(node);
    return node;
}

static size_t count_cells(fell_rect area)
{
    return (size_t)area.width * (size_t)area.height;
}

fell_gid_grid *fell_gid_grid_create(fell_rect area)
{
    fell_gid_grid *grid = g_new(fell_gid_grid, 1);
    *grid = (fell_gid_grid){
        .area = area, .text_area = area, .gids = g_new0(uint32_t, count_cells(area) + 1)};
    return grid;
}

void fell_gid_grid_destroy(fell_gid_grid *grid)
{
    if (grid)
        g_free(grid->gids);
    g_free(grid);
}

fell_node *fell_node_copy(const fell_node *node)
{
    fell_node *copy = g_memdup2(node, sizeof *node);
    copy->parent = NULL;
    share_text(node->name);
    share_text(node->text);
    if (node->cells) {
        copy->cells = fell_gid_grid_create(node->cells->area);
        copy->cells->is_changed = node->cells->is_changed;
        copy->cells->text_area = node->cells->text_area;
        memcpy(copy->cells->gids, node->cells->gids,
               count_cells(node->cells->area) * sizeof(uint32_t));
    }

    start_lists(copy);
    for (guint i = 0; i < node->attributes->len; i++) {
        const fell_node_attribute attribute =
            g_array_index(node->attributes, fell_node_attribute, i);
        share_text(attribute.name);
        share_text(attribute.value);
        g_array_append_val(copy->attributes, attribute);
    }
    for (guint i = 0; i < node->children->len; i++) {
        fell_node *child = fell_node_copy(node->children->pdata[i]);
        child->parent = copy;
        g_ptr_array_add(copy->children, child);
    }
    return copy;
}

void fell_node_destroy(fell_node *node)
{
    if (!node)
        return;
    drop_text(node->name);
    drop_text(node->text);
    g_array_unref(node->attributes);
    g_ptr_array_unref(node->children);
    fell_gid_grid_destroy(node->cells);
    g_free(node);
}

fell_node *fell_node_find(const fell_node *node, const char *name)
{
    fell_node *child;
    FELL_EACH_CHILD (child, node)
        if (fell_node_is(child, name))
            break;
    return child;
}

fell_node *fell_node_root(const fell_node *document)
{
    fell_node *child;
    FELL_EACH_CHILD (child, document)
        if (*child->name != '#')
            break;
    return child;
}

static fell_node_attribute *find_attribute(const fell_node *node, const char *name)
{
    for (guint i = 0; node && i < node->attributes->len; i++)
        if (strcmp(g_array_index(node->attributes, fell_node_attribute, i).name, name) == 0)
            return &g_array_index(node->attributes, fell_node_attribute, i);
    return NULL;
}

const char *fell_node_get(const fell_node *node, const char *name)
{
    const fell_node_attribute *attribute = find_attribute(node, name);
    return attribute ? attribute->value : NULL;
}

double fell_node_number(const fell_node *node, const char *name, double otherwise)
{
    const char *text = fell_node_get(node, name);
    char *end = NULL;
    const double number = text ? g_ascii_strtod(text, &end) : 0;
    return text && end > text && isfinite(number) ? number : otherwise;
}

fell_node *fell_node_property(const fell_node *node, const char *name)
{
    const fell_node *properties = fell_node_find(node, "properties");
    fell_node *property;
    FELL_EACH_CHILD (property, properties) {
        const char *own = fell_node_get(property, "name");
        if (own && g_ascii_strcasecmp(own, name) == 0)
            break;
    }
    return property;
}

const char *fell_property_value(const fell_node *property)
{
    const char *value = fell_node_get(property, "value");
    if (!property || (value && (*value || !property->text)))
        return value;
    return property->text ? property->text : "";
}

void fell_node_mark_changed(fell_node *node)
{
    for (; node && !node->is_changed; node = node->parent)
        node->is_changed = true;
}

void fell_node_set(fell_node *node, const char *name, const char *value)
{
    fell_node_attribute *attribute = find_attribute(node, name);
    if (g_strcmp0(attribute ? attribute->value : NULL, value) == 0)
        return;
    fell_node_mark_changed(node);

    if (!attribute) {
        const fell_node_attribute added = {.name = new_text(name), .value = new_text(value)};
        g_array_append_val(node->attributes, added);
    } else if (!value) {
        g_array_remove_index(
            node->attributes,
            (guint)(attribute - &g_array_index(node->attributes, fell_node_attribute, 0)));
    } else {
        const char *old = attribute->value;
        attribute->value = new_text(value);
        attribute->is_changed = true;
        drop_text(old);
    }
}

/* Twelve digits keep all that Tiled writes, and drop the noise of a sum. */
const char *fell_format_decimal(char *buffer, double value)
{
    return g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, "%.12g",
                           round(value * 1e8) / 1e8 + 0.0);
}

void fell_node_set_number(fell_node *node, const char *name, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabs(fell_node_number(node, name, INFINITY) - value) > 1e-9)
        fell_node_set(node, name, fell_format_decimal(text, value));
}

void fell_node_set_text(fell_node *node, const char *text)
{
    if (g_strcmp0(node->text, text) == 0)
        return;
    const char *old = node->text;
    node->text = new_text(text);
    node->has_new_text = true;
    drop_text(old);
    fell_node_mark_changed(node);
}

void fell_node_set_property(fell_node *node, const char *name, const char *value)
{
    fell_node *properties = fell_node_find(node, "properties");
    fell_node *property = fell_node_property(node, name);
    if (!value) {
        if (property)
            fell_node_destroy(fell_node_detach(property));
        return;
    }

    if (!properties)
        properties = fell_node_insert(node, 0, fell_node_create("properties"));
    if (!property) {
        property = fell_node_add(properties, "property");
        fell_node_set(property, "name", name);
    }
    fell_node_set(property, "value", value);
}

fell_node *fell_node_insert(fell_node *parent, guint index, fell_node *child)
{
    child->parent = parent;
    g_ptr_array_insert(parent->children, (int)MIN(index, parent->children->len), child);
    fell_node_mark_changed(parent);
    return child;
}

fell_node *fell_node_add(fell_node *parent, const char *name)
{
    return fell_node_insert(parent, G_MAXUINT, fell_node_create(name));
}

guint fell_node_index(const fell_node *node)
{
    guint index = 0;
    g_ptr_array_find(node->parent->children, node, &index);
    return index;
}

fell_node *fell_node_detach(fell_node *node)
{
    g_ptr_array_steal_index(node->parent->children, fell_node_index(node));
    fell_node_mark_changed(node->parent);
    node->parent = NULL;
    return node;
}

void fell_node_walk(fell_node *node, void (*visit)(void *user, fell_node *node), void *user)
{
    visit(user, node);
    for (guint i = 0; i < node->children->len; i++)
        fell_node_walk(node->children->pdata[i], visit, user);
}

static bool have_same_cells(const fell_gid_grid *a, const fell_gid_grid *b)
{
    return memcmp(&a->area, &b->area, sizeof a->area) == 0 &&
           memcmp(a->gids, b->gids, count_cells(a->area) * sizeof *a->gids) == 0;
}

bool fell_node_equal(const fell_node *a, const fell_node *b)
{
    if (strcmp(a->name, b->name) != 0 || g_strcmp0(a->text, b->text) != 0 ||
        a->attributes->len != b->attributes->len || a->children->len != b->children->len)
        return false;
    for (guint i = 0; i < a->attributes->len; i++) {
        const fell_node_attribute *attribute =
            &g_array_index(a->attributes, fell_node_attribute, i);
        if (g_strcmp0(attribute->value, fell_node_get(b, attribute->name)) != 0)
            return false;
    }

    const bool has_cells = a->cells && b->cells;
    for (guint i = 0; i < a->children->len; i++)
        if (!(has_cells && fell_node_is(a->children->pdata[i], "data")) &&
            !fell_node_equal(a->children->pdata[i], b->children->pdata[i]))
            return false;
    return !has_cells || have_same_cells(a->cells, b->cells);
}

static void forget_file(void *start, fell_node *node)
{
    node->file = NULL;
    node->is_xml = false;
    node->start = *(const size_t *)start;
}

void fell_node_forget_file(fell_node *node, size_t start)
{
    fell_node_walk(node, forget_file, &start);
}
