"""These modules read rows and columns from tables or JSON, and give the columns their roles."""
