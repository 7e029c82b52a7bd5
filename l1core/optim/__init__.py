"""The mathematics, on arrays alone: projection, losses, solvers and paths."""
