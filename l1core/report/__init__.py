"""Results as sentences, tables, charts and files."""
