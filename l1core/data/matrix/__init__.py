"""From the columns that enter the model to standardised matrices."""
