"""The subject of the course: reference code, data sets, figures and explorers.

`regression` holds the maths, `plots` draws it, and `explore` puts sliders on the drawings.
"""
