"""Pages that show a workspace: the report, and dbt's lineage site."""
