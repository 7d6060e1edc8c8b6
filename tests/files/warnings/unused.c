// RUN: -fsyntax-only -Wall -Wextra
#define IGNORED(x) (x)
__attribute__((warn_unused_result)) int must_check(void);
void release(int *);

static int never_called(void) { return 0; }  // expected-warning {{unused function 'never_called'}}
static int never_read;                       // expected-warning {{unused variable 'never_read'}}
static int kept __attribute__((used));

void check(int used, int spare) {  // expected-warning {{unused parameter 'spare'}}
  int idle;          // expected-warning {{unused variable 'idle'}}
  int written = 0;   // expected-warning {{variable 'written' set but not used}}
  typedef int name;  // expected-warning {{unused typedef 'name'}}
  int allowed __attribute__((unused));
  int held __attribute__((cleanup(release)));
  int measured, voided;
  written = sizeof measured;
  written++;
  (void)voided;
lonely:        // expected-warning {{unused label 'lonely'}}
  used + 1;    // expected-warning {{expression result unused}}
  used == 1;   // expected-warning {{comparison result unused}}
  must_check();  // expected-warning {{warn_unused_result}}
  (void)must_check();
  IGNORED(0);
  used && must_check();
}
