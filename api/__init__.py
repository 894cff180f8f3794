"""The Python interfaces: `Predictor`, the pipeline of `load`, and Ray Data."""
