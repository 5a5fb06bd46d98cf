"""One learner for each method: training data in, a cutter out."""
