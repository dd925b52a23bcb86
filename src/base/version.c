#include <fellmap/api.h>

const char *fell_version(void)
{
    return FELL_VERSION;
}
