# The database is private scratch space. The plugin opens ./workspace, or $FINEDUCK_WORKSPACE.
fineduck:
  target: workspace
  outputs:
    workspace:
      type: duckdb
      path: ":memory:"
      # One model at a time; DuckDB itself uses every core.
      threads: 1
      plugins:
        - module: fineduck.plugin
