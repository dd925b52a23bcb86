/* A terrain's stacking, icons and costs as JSON, for the files that carry a copy of a set. */
#ifndef FELL_IO_ASSETS_TERRDB_LOOK_H
#define FELL_IO_ASSETS_TERRDB_LOOK_H

#include <fellmap/icons.h>

#include <jansson.h>

/* An object with only the fields that are not the default. `sheet` may be NULL. */
json_t *fell_look_to_json(const fell_terrain *terrain, const fell_icon_sheet *sheet);
/* False if a field has the wrong type. The terrain's texts are the object's. */
bool fell_look_from_json(json_t *object, fell_terrain *terrain);
/* If the object has labels, sets the sheet's matching, count and labels. Free those with g_free. */
fell_icon_label *fell_labels_from_json(const json_t *object, fell_icon_sheet *sheet);

#endif
