/* What checking has learned from the WML of the add-ons that its files lie in. */
#ifndef FELL_IO_FORMATS_WESNOTH_SURVEY_H
#define FELL_IO_FORMATS_WESNOTH_SURVEY_H

#include "format.h"

typedef struct fell_survey fell_survey;

/* These two are the format's hooks. The state is a fell_survey. */
fell_status fell_wesnoth_survey(fell_surveying *surveying, fell_error *err);
void fell_wesnoth_end_survey(void *state);

/* Whether players meet on the map as equals, as far as is known. `survey` may be NULL. */
bool fell_survey_is_multiplayer(const fell_survey *survey, const char *path);
/* The paths of the maps and masks that the scenarios in a file name, or NULL. */
const GPtrArray *fell_survey_maps_of(const fell_survey *survey, const char *path);

#endif
