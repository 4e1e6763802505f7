"""Grading a class: `intake` finds the work, `running` judges it, `records` keeps the results."""
