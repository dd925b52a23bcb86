/* Which Tiled files an image belongs to. */
#ifndef FELL_IO_FORMATS_TILED_IMAGE_NAME_H
#define FELL_IO_FORMATS_TILED_IMAGE_NAME_H

/* The name of a map or tileset that lies beside the image and uses it, or NULL. The file at
 * `except`, which may be NULL, does not count. Free the name with g_free. */
char *fell_tiled_find_image_user(const char *image, const char *except);

#endif
