// RUN: -O2 -c
struct wide {
  char padding[1 << 22];
  int flag : 1;
};
int get(struct wide* p) { return p->flag; }  // expected-error {{BTF cannot describe 'struct wide': it is too large}}
