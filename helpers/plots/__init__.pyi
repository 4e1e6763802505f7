from .lines import deviations as deviations
from .lines import extrapolation as extrapolation
from .lines import houses as houses
