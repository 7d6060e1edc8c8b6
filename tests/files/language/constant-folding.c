// RUN: -fsyntax-only -w
#define HOLDS(condition) _Static_assert(condition, "")

HOLDS(-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && -1 > 0U);
HOLDS((unsigned char)257 == 1 && (_Bool)256 == 1 && (signed char)128 == -128);
HOLDS(((unsigned __int128)1 << 100) >> 99 == 2);
HOLDS((int)(1.5 * 3) == 4 && 0.1f != 0.1 && (long)-2.9 == -2);
HOLDS((0 ?: 5) == 5 && (1 ? 2 : 1 / 0) == 2);

struct pair { int first, second[4]; };
HOLDS((long)&((struct pair *)0)->second[2] == 12);

const int limit = 4;
const struct pair table[] = {{1, {2, 3}}, [2].second[3] = 9};
char sized[limit * 2];
HOLDS(sizeof sized == 8 && sizeof table == 60);

HOLDS(__builtin_strlen("abc") == 3 && __builtin_strcmp("ab", "b") < 0);
HOLDS(__builtin_bswap32(0x01020304) == 0x04030201 && __builtin_clzll(1) == 63);
HOLDS(__builtin_popcount(-1) == 32 && __builtin_ffs(8) == 4 && __builtin_clrsb(-1) == 31);
HOLDS(__builtin_rotateleft8(0x81, 1) == 3 && __builtin_ctzg(0U, 7) == 7);
HOLDS(__builtin_object_size(&sized[2], 0) == 6 && __builtin_object_size(table[0].second, 1) == 16);

extern void strong(void), optional(void) __attribute__((weak));
int unknown;
HOLDS(__builtin_constant_p(!!strong) && !__builtin_constant_p(!!optional));
HOLDS(__builtin_constant_p(limit) && __builtin_constant_p("text") && !__builtin_constant_p(unknown));
int chosen = __builtin_constant_p(unknown) ? unknown : 3;
