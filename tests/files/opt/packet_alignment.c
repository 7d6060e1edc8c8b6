// A packet starts at an even address, and no more is known of it.
// RUN: -O2 --emit=ir
struct context { unsigned data; };
struct __attribute__((packed)) header { char kind; short odd; char flags; short even; int word; };
#define HEADER ((struct header*)(long)context->data)

int even(struct context* context) { return HEADER->even; }
// CHECK: + 4] size 2
int odd(struct context* context) { return HEADER->odd; }
// CHECK: + 1] size 1
// CHECK: + 2] size 1
int word(struct context* context) { return HEADER->word; }
// CHECK: + 6] size 2
// CHECK: + 8] size 2
int anywhere(struct header* header) { return header->even; }
// CHECK: + 4] size 1
