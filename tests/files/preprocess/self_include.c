// RUN: -E
#include __FILE_NAME__  // expected-error@* {{#include nested too deeply}}
