"""Random BPF programs whose expected results come from a native build. See README.md."""
