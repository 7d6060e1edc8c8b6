#ifndef ELSE
#define ELSE
#else
in_else
#endif
