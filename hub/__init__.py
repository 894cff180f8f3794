"""Hub upload, the model card, provenance, and the download of public data sets."""
