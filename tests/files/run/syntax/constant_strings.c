// String functions need no library when their string is a constant.
// test: call=copy args=2 -> 0x6f
// test: call=copy args=3 -> 0
// test: call=copy args=4 -> 0x21
// test: call=bounded_copy args=1 -> 0x62
// test: call=bounded_copy args=5 -> 0
// test: call=bounded_copy args=7 -> 0x79
// test: call=bounded_copy args=8 -> 0x2e
// test: call=append args=0x41 -> 0x441
// test: call=searches args=0 -> 1
// test: call=raw args=0 -> 1
// flags: -Wall -Werror
#include "../run.h"

char* strcpy(char*, const char*);
char* strchr(const char*, int);

PROGRAM(copy) {
  char text[8] = "!!!!!!!!";
  strcpy(text, "two");
  return text[args[0] & 7];
}

PROGRAM(bounded_copy) {
  char text[16] = "................";
  __builtin_strncpy(text, "ab", 6);
  __builtin_strncpy(text + 6, "xyz", 2);
  return text[args[0] & 15];
}

PROGRAM(append) {
  char text[8], last = args[0];
  char* end = __builtin_mempcpy(__builtin_stpcpy(text, "key"), &last, 1);
  __builtin_bcopy(text + 3, text, 1);
  __builtin___memset_chk(text + 1, 0, 2, __builtin_object_size(text + 1, 0));
  return (end - text) << 8 | text[0] | text[2];
}

PROGRAM(searches) {
  static const char path[] = "net/core/dev.c";
  const char* base = __builtin_strrchr(path, '/') + 1;
  return base == path + 9 && strchr(path, '/') == path + 3 && strchr(path, 0) == path + 14 &&
         !strchr(path, '#') && __builtin_strstr(path, "dev") == base &&
         !__builtin_memchr(path, '/', 3) && __builtin_memchr(path, '/', 4) == path + 3 &&
         !__builtin_strcmp(__builtin_FILE_NAME(), "constant_strings.c");
}

#if 0
R"(
#error "a directive inside a raw string is text"
)"
#endif

PROGRAM(raw) {
  return !__builtin_strcmp(R"(\d+ "/*")", "\\d+ \"/*\"") && !__builtin_strcmp(R"end(a)"\
b)end", "a)\"\\\nb") && sizeof(UR"(ab)") == 12 && "\x{41}0"[0] == 'A' && '\o{101}' == 'A' &&
         sizeof("\u{e9}") == 3;
}
