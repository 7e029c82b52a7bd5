"""From bytes to a table, each column's role, and the matrices that the solver is given."""
