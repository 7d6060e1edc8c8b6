// RUN: -fsyntax-only
#define HAS_TYPE(value, type) _Static_assert(_Generic(value, type: 1, default: 0), "")

enum small { zero, one };
HAS_TYPE(one, int);
HAS_TYPE((enum small)0, unsigned);

enum negative { minus = -1 };
HAS_TYPE((enum negative)0, int);

// If one enumerator does not fit an int, none is one.
enum large { low = 1, high = 0x80000000, next };
HAS_TYPE(low, unsigned);
_Static_assert(next == 0x80000001, "");

enum wide { down = -1, up = 0x80000000 };
HAS_TYPE(down, long);

enum __attribute__((packed)) tiny { most = 255 };
enum moded { only } __attribute__((mode(byte)));
enum fixed : short { start = -2, later };
_Static_assert(sizeof(enum tiny) == 1 && sizeof(enum moded) == 1 && sizeof(later) == 2, "");

enum { outer = sizeof(enum { inner = 5 }), sum = outer + inner };
_Static_assert(sum == 9, "");
