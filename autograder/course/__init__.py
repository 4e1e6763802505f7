"""A course folder: its lessons, and auditing, releasing and opening them."""
