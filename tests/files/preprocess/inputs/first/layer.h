in_first __INCLUDE_LEVEL__
#if __has_include_next(<layer.h>)
#include_next <layer.h>
#endif
