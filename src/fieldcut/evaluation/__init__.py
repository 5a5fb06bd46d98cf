"""Judging a model: scores, drift and inspection."""
