find_package(PkgConfig REQUIRED)
set(FELL_IO_MODULES "glib-2.0>=2.68" jansson libisal zlib pangocairo inih gdk-pixbuf-2.0 expat libzstd sqlite3
    libpng pixman-1 "libtiff-4>=4.5")
set(FELL_IO_MODULES ${FELL_IO_MODULES} PARENT_SCOPE)
pkg_check_modules(FELL_IO_DEPS REQUIRED IMPORTED_TARGET GLOBAL ${FELL_IO_MODULES})

add_library(fellmap-io
  base/deflate.c
  base/file.c
  base/lock.c
  base/threads.c
  check.c
  check_paths.c
  clonk/bitmap.c
  clonk/folder.c
  clonk/indices.c
  clonk/materials.c
  clonk/scenario.c
  clonk/settings.c
  clonk/static_map.c
  clonk/textures.c
  document.c
  formats.c
  heightmap/decode.c
  heightmap/export.c
  heightmap/field.c
  heightmap/geotiff.c
  heightmap/grays.c
  heightmap/import.c
  heightmap/mesh.c
  heightmap/png_read.c
  heightmap/png_write.c
  heightmap/pnm.c
  heightmap/raster.c
  heightmap/raw.c
  heightmap/resample.c
  heightmap/shore.c
  heightmap/surface.c
  heightmap/targets.c
  heightmap/tiff_read.c
  heightmap/tiff_write.c
  heightmap/voids.c
  image/decode.c
  image/label.c
  image/png.c
  image/sheet.c
  json/marks.c
  json/read.c
  json/write.c
  recipe/load.c
  recipe/script.c
  rows/csv.c
  rows/rows.c
  rows/text.c
  save.c
  scenery/art.c
  scenery/book.c
  scenery/compose.c
  scenery/draft.c
  scenery/field.c
  scenery/functions.c
  scenery/gallery.c
  scenery/names.c
  scenery/pieces.c
  scenery/revise.c
  scenery/scenery.c
  terrain.c
  terrdb/change.c
  terrdb/folder.c
  terrdb/ini.c
  terrdb/keys.c
  terrdb/load.c
  terrdb/template.c
  tiled/art.c
  tiled/cells.c
  tiled/elements.c
  tiled/flatten.c
  tiled/frame.c
  tiled/json.c
  tiled/legend.c
  tiled/model.c
  tiled/read.c
  tiled/write_map.c
  tiled/write_tileset.c
  tiled/write_xml.c
  tiled/xml.c
  wesnoth/builtin.c
  wesnoth/definitions.c
  wesnoth/encountered.c
  wesnoth/eras.c
  wesnoth/game.c
  wesnoth/install.c
  wesnoth/map_read.c
  wesnoth/map_scan.c
  wesnoth/map_write.c
  wesnoth/rules.c
  wesnoth/scenario.c
  wesnoth/spell.c
  wesnoth/upgrade.c
  wml/expand.c
  wml/macros.c
  wml/skim.c
  wml/tree.c
  wml/walk.c
  world/archive.c
  world/blobs.c
  world/chunks.c
  world/history.c
  world/index.c
  world/open.c
  world/spool.c
  world/terrain.c)
add_subdirectory(../tools/art art)
set(default_ini ${PROJECT_SOURCE_DIR}/data/default/TerrDB.ini)
add_custom_command(OUTPUT default_set.c COMMAND fellmap-art ${default_ini} default_set.c
                   DEPENDS fellmap-art ${default_ini} COMMENT "Drawing the default set" VERBATIM)
file(GLOB recipes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/recipes/*.recipe)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedRecipes.cmake)
add_custom_command(OUTPUT builtin_recipes.c DEPENDS ${recipes} ${embed} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/data/recipes -DOUTPUT=builtin_recipes.c -P ${embed})
target_sources(fellmap-io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/default_set.c ${CMAKE_CURRENT_BINARY_DIR}/builtin_recipes.c)
add_library(fellmap::io ALIAS fellmap-io)
target_include_directories(fellmap-io PRIVATE .)
target_compile_definitions(fellmap-io PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(fellmap-io PUBLIC fellmap PRIVATE PkgConfig::FELL_IO_DEPS m)
set_target_properties(fellmap-io PROPERTIES EXPORT_NAME io
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
