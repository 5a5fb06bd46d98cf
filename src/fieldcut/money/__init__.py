"""The built-in `money` and `price` models, and the generated text that is all they learn from."""
