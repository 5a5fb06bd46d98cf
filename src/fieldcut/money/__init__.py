"""The generated text that the built-in `money` and `price` models learn from."""
