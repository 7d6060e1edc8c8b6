// The profiler's example, with a UDP packet for each of its programs.
// test: call=flows_xdp packet=00*12,0800,45000032,00*5,11,00*40 -> 2
// test: call=flows_tc packet=00*12,0800,45000032,00*5,11,00*40 -> 0
#include "../../examples/fields/flows.bpf.c"
