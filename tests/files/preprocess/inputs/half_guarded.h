#ifndef HALF
#define HALF
#endif
after_guard
