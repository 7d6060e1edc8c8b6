// Objects that are never in use at once share their bytes.
// RUN: -O2 -c -fstack-usage
static long (*const read_kernel)(void*, unsigned, const void*) = (void*)113;

int one_after_another(const char* from) {
  char head[300], tail[300];
  read_kernel(head, sizeof head, from);
  int first = head[7];
  read_kernel(tail, sizeof tail, from + 300);
  return first + tail[7];
}

int together(const char* from) {
  char head[200], tail[200];
  read_kernel(head, sizeof head, from);
  read_kernel(tail, sizeof tail, from + 200);
  return head[7] + tail[7];
}
// CHECK: frame_sharing.c:5:one_after_another 304 static
// CHECK: frame_sharing.c:13:together 400 static
