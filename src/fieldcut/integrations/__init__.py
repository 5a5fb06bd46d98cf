"""Thin edges to other systems. Each needs its own optional extra."""
