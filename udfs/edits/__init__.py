"""Changes to a text: the recipes' editors, encoding repair, and finishing for export."""
