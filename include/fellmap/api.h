/** The version, and the macros that every other header needs. */
#ifndef FELL_API_H
#define FELL_API_H

#define FELL_VERSION_MAJOR 1
#define FELL_VERSION_MINOR 0
#define FELL_VERSION_PATCH 0
#define FELL_VERSION "1.0.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define FELL_API __attribute__((visibility("default")))
#else
#define FELL_API
#endif

#ifdef __cplusplus
#define FELL_BEGIN_DECLS extern "C" {
#define FELL_END_DECLS }
#else
#define FELL_BEGIN_DECLS
#define FELL_END_DECLS
#endif

FELL_BEGIN_DECLS

/**
 * Returns the version of the library that the program is running with. It may be newer than the
 * FELL_VERSION that the program was compiled with.
 */
FELL_API const char *fell_version(void);

FELL_END_DECLS

#endif
