"""Asking a language model to label the rows that teach fieldcut the most."""

BUDGET = 300  # The most rows that are sent, unless the user says otherwise.
