// A pointer from an asm cannot point to a static that is only accessed by name.
// RUN[private]: -O2 -S -g0
// RUN[named]: -O2 -S -g0 -DNAMED
// RUN[escaped]: -O2 -S -g0 -DESCAPES
#ifdef NAMED
#define TEXT "%0 = room ll"
#else
#define TEXT "%0 += 8"
#endif
static int room;

int left(void) { return room; }

int refill(int* page) {
  asm(TEXT : "+r"(page));
  room = 4088;
  *page = 0;
  return room - 24;
}

#ifdef ESCAPES
int* where(void) { return &room; }
#endif
// CHECK[private]: 4064
// CHECK-NOT[named]: 4064
// CHECK-NOT[escaped]: 4064
