/* What every part of the editor needs of GTK and of fellmap. */
#ifndef EDITOR_BASE_LIBRARY_H
#define EDITOR_BASE_LIBRARY_H

#include <fellmap/internal/assets.h>
#include <fellmap/internal/document.h>
#include <fellmap/internal/entry.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/file.h>
#include <fellmap/internal/generator.h>
#include <fellmap/internal/image.h>
#include <fellmap/internal/level.h>
#include <fellmap/internal/lock.h>

#include <adwaita.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_inventory, fell_inventory_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_assets, fell_assets_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_document, fell_document_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_generator, fell_generator_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_level, fell_level_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_map, fell_map_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_pattern, fell_pattern_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_renderer, fell_renderer_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_terrain_set, fell_terrain_set_destroy)

#endif
