// RUN[quiet]: -fsyntax-only
// RUN[warning]: -fsyntax-only -Wall
// RUN[warning]: -fsyntax-only -Weverything -Wno-empty-translation-unit
// RUN[quiet]: -fsyntax-only -Wall -Wno-most
// RUN[warning]: -fsyntax-only -Wno-unknown-pragmas -Wall
// RUN[error]: -fsyntax-only -Werror -Wall
// RUN[error]: -fsyntax-only -Werror=unknown-pragmas
// RUN[warning]: -fsyntax-only -Wall -Werror -Wno-error=unknown-pragmas
// RUN[quiet]: -fsyntax-only -Wno-error=unknown-pragmas -Wsome-future-warning
// RUN[quiet]: -fsyntax-only -w -Wall -Werror
// expected-warning[warning]@+2 {{unknown pragma ignored}}
// expected-error[error]@+1 {{unknown pragma ignored}}
#pragma nonsense
// CHECK[error]: [-Werror,-Wunknown-pragmas]
