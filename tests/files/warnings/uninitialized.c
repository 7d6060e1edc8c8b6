// RUN: -fsyntax-only -Wall
void fill(int *);
_Noreturn void stop(void);

int never(void) {
  int x;
  return x;  // expected-warning {{variable 'x' is uninitialized when used here}}
}

int accumulated(int n) {
  int sum;
  for (int i = 0; i < n; i++) sum += i;  // expected-warning {{variable 'sum' is uninitialized}}
  return sum;
}

int skipped(int early) {
  int status;
  if (early) goto out;
  status = 1;
out:
  return status;  // expected-warning {{whenever a branch before it}}
}

int correlated(int flag) {
  int x;
  if (flag) x = 1;
  return flag ? x : 0;
}

int carried(int n) {
  int previous, total = 0;
  for (int i = 0; i < n; i++) {
    if (i > 0) total += previous;
    previous = i;
  }
  return total;
}

int set_elsewhere(int flag) {
  int by_call, by_asm, by_branch;
  fill(&by_call);
  asm("" : "=r"(by_asm));
  if (flag) by_branch = 1; else stop();
  return by_call + by_asm + by_branch;
}

void fill(int*);
int before_its_address_is_taken(void) {
  int early, late;
  const int copy = early;  // expected-warning {{'early' is uninitialized when used here}}
  fill(&early);
  fill(&late);
  int own = own + 1;  // expected-warning {{'own' is uninitialized when used here}}
  return copy + late + own;
}
