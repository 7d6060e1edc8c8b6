// RUN[user]: -E -I preprocess/inputs/second
// RUN[system]: -E -I preprocess/inputs/second -isystem preprocess/inputs/second
#include <loud.h>
// expected-warning[user]@* {{'LOUD' macro redefined}}
// expected-warning@* {{asked for}}
