# Run with -DFOLDER=... -DOUTPUT=... -P. Writes the folder's recipes as C.
file(GLOB paths ${FOLDER}/*.recipe)
set(arrays "")
set(rows "")
foreach(path ${paths})
  cmake_path(GET path STEM name)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  string(APPEND arrays "static const unsigned char ${name}_text[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", ${name}_text, sizeof ${name}_text - 1},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"assets/recipes/load.h\"\n${arrays}
const fell_builtin_file fell_builtin_recipes[] = {\n${rows}    {NULL, NULL, 0}};\n")
