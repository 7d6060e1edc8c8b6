// The verifier cannot see into an arena, so it takes this loop for endless unless the compiler
// shows that one refill is enough.
// RUN[private]: -O2 -S -g0
// RUN[escaped]: -O2 -S -g0 -DESCAPES
#define ARENA __attribute__((address_space(1)))
void ARENA* new_page(void);
static void ARENA* ARENA pages[4];
static int ARENA room[4];

void ARENA* allocate(unsigned long cpu) {
  void ARENA* page = pages[cpu];
  int ARENA* left = &room[cpu];
  if (!page) {
  refill:
    page = new_page();
    if (!page) return 0;
    pages[cpu] = page;
    *left = 4088;
    *(long ARENA*)(page + 4088) = 0;
  }
  const int offset = *left - 24;
  if (offset < 0) goto refill;
  *left = offset;
  return page + offset;
}

#ifdef ESCAPES
int ARENA* first(void) { return room; }
#endif
// CHECK[private]: 4064
// CHECK-NOT[escaped]: 4064
