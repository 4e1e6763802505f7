"""From verdicts to the gradebook, the tables and the pages."""
