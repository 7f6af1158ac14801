"""Entities as a program's own objects: which attribute fills which field, and what a value may be."""
