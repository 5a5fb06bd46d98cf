"""Strings to character, token and feature arrays."""
