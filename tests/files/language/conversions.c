// RUN: -fsyntax-only -w
#define HAS_TYPE(value, type) _Static_assert(_Generic(value, type: 1, default: 0), "")

struct { unsigned narrow : 31, full : 32; unsigned long wide : 40, slim : 3; } bits;
HAS_TYPE(bits.narrow + 0, int);
HAS_TYPE(bits.full + 0, unsigned);
HAS_TYPE(bits.wide + 0, unsigned long);
HAS_TYPE(bits.slim + 0, int);
HAS_TYPE((bits.narrow = 1) + 0, int);

HAS_TYPE((char)1 + (unsigned short)1, int);
HAS_TYPE(1U + 1L, long);
HAS_TYPE(1UL + 1LL, unsigned long long);
HAS_TYPE(1 << 1L, int);
HAS_TYPE(1L + 1.0f, float);
HAS_TYPE(2147483648, long);
HAS_TYPE(0x80000000, unsigned);
HAS_TYPE('a', int);
HAS_TYPE(u"a"[0], unsigned short);

const int *reader;
volatile int *watcher;
void *anything;
HAS_TYPE(1 ? reader : watcher, const volatile int *);
HAS_TYPE(1 ? reader : anything, const void *);
HAS_TYPE(1 ? reader : (void *)0, const int *);
HAS_TYPE(reader - watcher, long);

// The kernel tells constant expressions by whether they make a null pointer constant.
#define IS_CONSTANT(x) (sizeof(int) == sizeof(*(8 ? ((void *)((long)(x) * 0l)) : (int *)8)))
const int named = 1;
_Static_assert(IS_CONSTANT(3 + sizeof(int)) && !IS_CONSTANT(named), "");

const struct { int array[2]; } frozen;
HAS_TYPE(frozen.array, const int *);
_Static_assert(sizeof(0, frozen.array) == 8 && sizeof(void) == 1, "");
