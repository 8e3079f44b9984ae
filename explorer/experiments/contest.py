from .race_ranking import ranking as ranking  # MOVED
from .race_workers import Entrant as Entrant  # MOVED
from .race_workers import Failed as Failed  # MOVED
from .race_workers import names_in as names_in  # MOVED
from .race_workers import scores as scores  # MOVED
