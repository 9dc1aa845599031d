"""SQL over a workspace: its views, the warehouse, and users' queries."""
