"""From whatever was handed in to one notebook for each student and lesson."""
