"""The default method: a slow, rich teacher labels the unlabelled text, and a fast student learns from it."""
