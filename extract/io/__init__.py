"""Bytes from a disk, a server or a compressed stream."""
