"""Boots one of Debian's kernels under emulation."""
