"""What every kind of model provides, and its way to and from a model file."""
