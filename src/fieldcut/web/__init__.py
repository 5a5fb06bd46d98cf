"""The labelling page: its answers file, its background learner, its server and its static files."""
