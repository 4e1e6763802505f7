from .lines import correlation_cloud as correlation_cloud
from .lines import slope_and_intercept as slope_and_intercept
from .lines import your_line as your_line
