#include "land/import.h"
static const page_kind kind = {"fell-map-symbolic", .destroy = g_free};
EditorPage *import_page_new(const char *path G_GNUC_UNUSED)
{
    return page_new(&kind, NULL);
}
bool import_opens(const char *path G_GNUC_UNUSED)
{
    return false;
}
