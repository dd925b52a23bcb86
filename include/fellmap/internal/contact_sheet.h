/** One picture of many labeled maps, each in the room that the first takes. */
#ifndef FELL_INTERNAL_CONTACT_SHEET_H
#define FELL_INTERNAL_CONTACT_SHEET_H

#include <fellmap/internal/picture.h>

#define FELL_MAX_SHEET_MAPS 1024

typedef struct fell_contact_sheet fell_contact_sheet;

FELL_API fell_status fell_contact_sheet_create(int32_t count, fell_contact_sheet **sheet,
                                               fell_error *err);
FELL_API void fell_contact_sheet_destroy(fell_contact_sheet *sheet);
/** Draws the next map. Without a `cell`, it is scaled to a few hundred pixels. */
FELL_API fell_status fell_contact_sheet_add(const fell_context *ctx, fell_contact_sheet *sheet,
                                            const fell_view *view,
                                            const fell_render_options *options, const char *label,
                                            fell_error *err);
/** Lives as long as the sheet. */
FELL_API fell_picture fell_contact_sheet_picture(const fell_contact_sheet *sheet);

#endif
