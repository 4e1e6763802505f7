from .selfcheck import CheckFailed as CheckFailed
from .selfcheck import check as check
from .selfcheck import progress as progress
