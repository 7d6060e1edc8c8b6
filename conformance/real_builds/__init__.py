"""Other projects' builds and tools, with the compiler under test in clang's place."""
