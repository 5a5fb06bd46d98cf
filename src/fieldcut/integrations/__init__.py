"""Adapters for other systems. Each needs its own optional extra."""
