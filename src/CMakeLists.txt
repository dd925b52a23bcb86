add_library(fellmap
  base/bytes.c
  base/codes.c
  base/context.c
  base/cpu.c
  base/error.c
  base/memory.c
  base/names.c
  base/table.c
  base/text.c
  base/version.c
  base/work.c
  grid/grid.c
  grid/motion.c
  terrain/aliases.c
  terrain/code.c
  terrain/color.c
  terrain/costs.c
  terrain/entry.c
  terrain/pattern.c
  terrain/set.c
  terrain/suggest.c
  map/archive_store.c
  map/blocks.c
  map/chunk.c
  map/dirty_chunks.c
  map/edit.c
  map/georeference.c
  map/header.c
  map/map.c
  map/memory_store.c
  map/palette.c
  map/produce.c
  map/records.c
  map/samples.c
  map/scratch_store.c
  map/store.c
  map/tracking.c
  map/view.c
  pack/frame.c
  pack/map.c
  pack/rows.c
  pack/set.c
  pack/sheet.c
  paint/assign.c
  paint/brush.c
  paint/cells.c
  paint/derive.c
  paint/mask.c
  paint/reshape.c
  paint/stroke.c
  paint/symmetry.c
  land/changes.c
  land/confine.c
  land/earth.c
  land/envelope.c
  land/floating.c
  land/ground.c
  land/inventory.c
  land/objects.c
  land/paste.c
  land/plan.c
  land/repair.c
  land/reshape.c
  land/scale.c
  land/settle.c
  land/shape.c
  land/tools.c
  land/routes/beams.c
  land/routes/bed.c
  land/routes/choose.c
  land/routes/course.c
  land/routes/demolish.c
  land/routes/find.c
  land/routes/lay.c
  land/routes/model.c
  land/routes/profile.c
  land/routes/search.c
  land/routes/structures.c
  land/routes/supports.c
  land/routes/survey.c
  land/routes/waymarks.c
  land/water/banks.c
  land/water/basins.c
  land/water/basins_flood.c
  land/water/beds.c
  land/water/drainage.c
  land/water/drainage_levels.c
  land/water/drainage_sums.c
  land/water/edges.c
  land/water/flow.c
  land/water/follow.c
  land/water/fresh.c
  land/water/network.c
  land/water/pits.c
  land/water/reaches.c
  land/water/regions.c
  land/water/rivers.c
  land/water/sea.c
  land/water/ships.c
  land/water/spread.c
  land/water/springs.c
  land/water/tiling.c
  land/weather/carve.c
  land/weather/gentle.c
  land/weather/network.c
  land/weather/quake.c
  land/weather/height_grid.c
  land/weather/stream.c
  compare/align.c
  compare/claims.c
  compare/diff.c
  compare/land.c
  compare/merge.c
  compare/merge_land.c
  walk/costs.c
  walk/grid.c
  walk/paths.c
  walk/regions.c
  walk/search.c
  walk/sight.c
  walk/walker.c
  analyze/board.c
  analyze/fairness.c
  analyze/inspect.c
  analyze/find_symmetry.c
  analyze/balance.c
  recipe/arithmetic.c
  recipe/clonk/layer_functions.c
  recipe/clonk/map_script.c
  recipe/clonk/mapalgo_border.c
  recipe/clonk/mapalgo_bounds.c
  recipe/clonk/mapalgo_build.c
  recipe/clonk/mapalgo_draw.c
  recipe/clonk/mapalgo_portable.c
  recipe/clonk/mapalgo_test.c
  recipe/clonk/pixels.c
  recipe/clonk/polygon.c
  recipe/clonk/scenario.c
  recipe/clonk/simple.c
  recipe/clonk/stamps.c
  recipe/clonk/zoom.c
  recipe/completion.c
  recipe/engine/play_grid.c
  recipe/engine/chains.c
  recipe/engine/climate.c
  recipe/engine/distances.c
  recipe/engine/fields.c
  recipe/engine/figures.c
  recipe/engine/ground.c
  recipe/engine/keeps.c
  recipe/engine/layout.c
  recipe/engine/levels.c
  recipe/engine/names.c
  recipe/engine/noise.c
  recipe/engine/overview.c
  recipe/engine/parts.c
  recipe/engine/passes.c
  recipe/engine/plains.c
  recipe/engine/patterns.c
  recipe/engine/prepare.c
  recipe/engine/roads.c
  recipe/engine/rules.c
  recipe/engine/run.c
  recipe/engine/sample.c
  recipe/engine/scatter.c
  recipe/engine/shapes.c
  recipe/engine/starts.c
  recipe/engine/streams.c
  recipe/engine/symmetry.c
  recipe/engine/tracing.c
  recipe/engine/villages.c
  recipe/engine/weather.c
  recipe/files.c
  recipe/generate.c
  recipe/language.c
  recipe/lexer.c
  recipe/lint.c
  recipe/marks.c
  recipe/parser.c
  recipe/poly.c
  recipe/random.c
  recipe/reference.c
  recipe/resolve.c
  recipe/script/access.c
  recipe/script/compiler.c
  recipe/script/constants.c
  recipe/script/container_functions.c
  recipe/script/expressions.c
  recipe/script/faults.c
  recipe/script/game_functions.c
  recipe/script/heap.c
  recipe/script/host.c
  recipe/script/link.c
  recipe/script/machine.c
  recipe/script/names.c
  recipe/script/number_functions.c
  recipe/script/operands.c
  recipe/script/outline.c
  recipe/script/presets.c
  recipe/script/statements.c
  recipe/script/text_functions.c
  recipe/script/tokens.c
  recipe/tuned/border.c
  recipe/tuned/cells.c
  recipe/tuned/cull.c
  recipe/tuned/draw.c
  recipe/tuned/evaluate.c
  recipe/tuned/kernel_neon.c
  recipe/tuned/kernel_portable.c
  recipe/tuned/kernel_simd128.c
  recipe/tuned/order.c
  recipe/tuned/plan.c
  recipe/trace.c
  recipe/validate.c
  recipe/window.c
  tiling/cut.c
  tiling/icons.c
  tiling/layouts.c
  tiling/masks.c
  tiling/patch.c
  tiling/recognize.c
  tiling/sheets.c
  tiling/stacking.c
  tiling/tiler.c
  render/art.c
  render/decor.c
  render/decor_draw.c
  render/flat.c
  render/relief.c
  render/relief_draw.c
  render/relief_ground.c
  render/relief_palette.c
  render/relief_shapes.c
  render/relief_water.c
  render/relief_routes.c
  render/relief_works.c
  render/renderer.c
  render/sides.c
  render/symbols.c
  render/tiles.c
  render/tiles_draw.c
  render/tiles_stand_in.c)
add_library(fellmap::fellmap ALIAS fellmap)
target_include_directories(fellmap
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE .)
set_target_properties(fellmap PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(NOT MSVC)
  target_link_libraries(fellmap PRIVATE m)
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_SIZEOF_VOID_P EQUAL 8
   AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  target_sources(fellmap PRIVATE recipe/tuned/kernel_avx2.c recipe/tuned/kernel_avx512.c recipe/clonk/mapalgo_avx2.c
    render/relief_avx2.c)
  target_compile_definitions(fellmap PRIVATE FELL_X86_KERNELS)
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  # Without optimization, gcc's own intrinsics are macros that convert signs.
  set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512 -Wno-sign-conversion)
  set_source_files_properties(recipe/tuned/kernel_avx2.c recipe/clonk/mapalgo_avx2.c render/relief_avx2.c
    PROPERTIES COMPILE_OPTIONS "${avx2}")
  set_source_files_properties(recipe/tuned/kernel_avx512.c PROPERTIES COMPILE_OPTIONS "${avx512}")
endif()

# Shading meets no infinity or NaN. Saying so changes no pixel, and makes a clamp two instructions.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  set_property(SOURCE render/relief_ground.c render/relief_avx2.c APPEND PROPERTY
    COMPILE_OPTIONS -ffinite-math-only -fno-signed-zeros -fno-math-errno)
endif()

# Neither flag changes a value. They let the compiler vectorize choices and square roots.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  file(GLOB engine_sources recipe/engine/*.c)
  set_source_files_properties(${engine_sources} PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-fno-math-errno")
endif()
