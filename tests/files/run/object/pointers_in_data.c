// Addresses in initialized data are relocated, with their offsets.
// only: interpreter
// targets: bpfel bpfeb
// test: call=pick args=0 -> 20
// test: call=pick args=1 -> 5
// test: call=letter -> 99
int numbers[] = {10, 20, 30};
static int hidden[] = {3, 4, 5};
int* pointers[] = {&numbers[1], &hidden[2]};
const char* text = "abc" + 2;

int pick(int index) { return *pointers[index]; }
int letter(void) { return *text; }
