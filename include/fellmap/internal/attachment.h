/** Lets libfellmap-io find a map's document again from any of the map's views. */
#ifndef FELL_INTERNAL_ATTACHMENT_H
#define FELL_INTERNAL_ATTACHMENT_H

#include <fellmap/map.h>

typedef struct fell_attachment {
    void *data;
    void (*destroy)(void *data); /**< Called when the map is destroyed. May be NULL. */
} fell_attachment;

/** Destroys an earlier attachment. */
FELL_API void fell_map_set_attachment(fell_map *map, fell_attachment attachment);
/** The `data` of the view's map, or NULL. */
FELL_API void *fell_view_attachment(const fell_view *view);
/** The map that a view shows, or that its edit changes. */
FELL_API const fell_map *fell_view_map(const fell_view *view);

#endif
