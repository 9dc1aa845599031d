"""Settings and their checks, conditions, seeds, language names and the dbt project."""
