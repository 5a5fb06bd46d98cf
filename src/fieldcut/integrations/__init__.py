"""Adapters for other systems. Each needs that system to be installed."""
