add_executable(fellmap-art
  blob.c
  buildings.c
  frame.c
  ground.c
  main.c
  plants.c
  png.c
  relief.c
  rock.c
  shape.c
  sheets.c
  sprite.c
  square_ground.c
  square_rock.c
  square_water.c
  tile.c
  water.c
  ways.c)
pkg_check_modules(FELL_ART_DEPS REQUIRED IMPORTED_TARGET zlib)
target_link_libraries(fellmap-art PRIVATE PkgConfig::FELL_ART_DEPS m)
