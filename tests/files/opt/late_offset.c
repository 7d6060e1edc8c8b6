// The verifier refuses arithmetic on a pointer that may be null, so that comes as late as it can.
// RUN: -O2 -S -g0
char* take(void);
void unlock(void);
void drop(char*);

void release(int all) {
  char* node = take() - 16;
  unlock();
  if (node) drop(node);
}
// CHECK: call unlock
// CHECK: += -16
