"""Trained models: parse, save and load."""
