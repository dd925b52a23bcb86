/* Draws the sheets of the built-in terrain set, and writes them and its TerrDB.ini as C. */
#include "png.h"
#include "sheets.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_INI_BYTES = 1 << 16,
};

static void write_file(FILE *out, const char *name, const char *ending, const uint8_t *bytes,
                       size_t size)
{
    fprintf(out, "{\"%s%s\", (const unsigned char[]){", name, ending);
    for (size_t i = 0; i < size; i++)
        fprintf(out, i % 32 ? "%d," : "\n%d,", bytes[i]);
    fprintf(out, "0}, %zu},\n", size);
}

static bool write_ini(FILE *out, const char *path)
{
    static uint8_t text[MAX_INI_BYTES];
    FILE *in = fopen(path, "rb");
    if (!in)
        return false;
    write_file(out, "TerrDB", ".ini", text, fread(text, 1, sizeof text, in));
    const bool is_whole = feof(in);
    fclose(in);
    return is_whole;
}

static bool write_sheet(FILE *out, int index, bool hex)
{
    static sheet_image image;
    sheet_draw(index, hex, &image);

    size_t size;
    uint8_t *png = png_pack(image.pixels, (size_t)image.width, (size_t)image.height, &size);
    if (!png)
        return false;
    write_file(out, sheet_name(index), hex ? "-hex.png" : ".png", png, size);
    free(png);
    return true;
}

static int fail(const char *verb, const char *name)
{
    fprintf(stderr, "fellmap-art: cannot %s %s\n", verb, name);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fail("run without", "a TerrDB.ini and the C file to write");
    FILE *out = fopen(argv[2], "w");
    if (!out)
        return fail("write", argv[2]);
    fputs("#include \"assets/terrdb/builtin.h\"\nstatic const fell_builtin_file files[] = {\n",
          out);
    if (!write_ini(out, argv[1]))
        return fail("read", argv[1]);
    for (int i = 0; sheet_name(i); i++)
        if (!write_sheet(out, i, false) || !write_sheet(out, i, true))
            return fail("pack 256 colors or fewer for", sheet_name(i));
    fputs("{0}};\nconst fell_builtin_file *fell_builtin_files(void) { return files; }\n", out);
    return ferror(out) || fclose(out) ? fail("write", argv[2]) : EXIT_SUCCESS;
}
