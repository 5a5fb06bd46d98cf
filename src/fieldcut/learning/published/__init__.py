"""The methods of the two published systems that fieldcut grows from."""
