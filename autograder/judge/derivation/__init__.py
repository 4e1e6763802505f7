"""Derivations: reading the notation, evaluating it, typesetting it and checking the steps."""
