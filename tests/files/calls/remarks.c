// RUN: -O2 -c -Rpass=merge|unroll -Rpass-missed=merge|unroll
int put(int);
void fill(void*);

void merged(int c) {
  if (c) put(10); else put(20);  // expected-remark {{merged 2 calls into one}}
}

void distinct(int c, void* a, void* b) {
  if (c) fill(a); else fill(b);  // expected-remark {{they take different pointers}}
}

void loops(int n) {
#pragma unroll
  for (int i = 0; i < 40; i++) put(i);  // expected-remark {{unrolled a loop of 40 trips: a pragma asks for it}}
  for (int i = 0; i < 2; i++) put(i);   // expected-remark {{unrolled a loop of 2 trips: it is no larger that way}}
  for (int i = 0; i < 100; i++) put(i);  // expected-remark {{did not unroll this loop: the code would grow}}
  for (int i = 0; i < n; i++) put(i);    // expected-remark {{its trip count is unknown or too large}}
}
