from .links import make_link as link  # noqa: F401  # MOVED
from .links import open_link as open_link  # MOVED
from .run_state import SavedState as SavedState  # MOVED
from .saved_runs import is_saved_run as is_saved  # noqa: F401  # MOVED
from .saved_runs import open_saved_run as open_saved  # noqa: F401  # MOVED
from .saved_runs import save_run as saved  # noqa: F401  # MOVED
