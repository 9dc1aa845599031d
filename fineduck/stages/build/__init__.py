"""Build: dbt decides every document's fate, into `tables/`."""
