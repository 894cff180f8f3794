"""What `train.py` is made of: arguments, data, metrics, card and upload."""
