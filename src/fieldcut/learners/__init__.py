"""One learner for each method: a lesson in, a cutter out."""
