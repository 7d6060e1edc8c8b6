// RUN: -O2 --emit=ir
struct context { unsigned data; unsigned short source, destination; };
struct ports { unsigned short source, destination; } __attribute__((aligned(4)));
struct ports key;

__attribute__((section("xdp"))) void from_a_packet(struct context* context) {
  const struct ports* ports = (struct ports*)(long)context->data;
  const unsigned short source = ports->source, destination = ports->destination;
  key.source = source, key.destination = destination;
}
// CHECK-LABEL: function @from_a_packet
// CHECK: store.i32 [@key], %2 size 4
// CHECK-NEXT: return

// The verifier allows only the widths of its fields.
__attribute__((section("xdp"))) void from_the_context(struct context* context) {
  const unsigned short source = context->source, destination = context->destination;
  key.source = source, key.destination = destination;
}
// CHECK-LABEL: function @from_the_context
// CHECK-COUNT-4: size 2
