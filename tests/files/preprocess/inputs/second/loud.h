#define LOUD 1
#define LOUD 2
#warning asked for
