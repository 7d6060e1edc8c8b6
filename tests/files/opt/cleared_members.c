// Members that one store cleared are still separate values.
// RUN: -O2 --emit=ir
struct ports { unsigned address; unsigned short source, destination; };
static inline void reset(struct ports* ports) { *ports = (struct ports){.address = 1}; }

int use(unsigned short* packet, int kind) {
  struct ports ports;
  reset(&ports);
  if (kind) ports.source = packet[0], ports.destination = packet[1];
  return ports.destination;
}
// CHECK: function @use
// CHECK-NOT: shift
// CHECK: return
