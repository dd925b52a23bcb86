/* The parts that Wesnoth's codes play. */
#ifndef FELL_IO_ASSETS_WESNOTH_CONVENTIONS_H
#define FELL_IO_ASSETS_WESNOTH_CONVENTIONS_H

#include <fellmap/internal/conventions.h>

#define FELL_WESNOTH "wesnoth"

extern const fell_conventions fell_wesnoth_conventions;

#endif
