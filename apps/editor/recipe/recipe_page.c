#include "recipe/recipe_page.h"
static const page_kind kind = {"fell-map-symbolic", .destroy = g_free};
EditorPage *recipe_page_new(const char *path G_GNUC_UNUSED)
{
    return page_new(&kind, NULL);
}
bool recipe_page_opens(const char *path G_GNUC_UNUSED)
{
    return false;
}
