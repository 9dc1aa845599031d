"""The dbt project: its manifest, its models as SQL, and running dbt on it."""
